import pytest

from caifeng.demo.content import load_sites
from caifeng.extract.page import ParsedPage
from caifeng.extract.venues import introduction_rank, news_flags, site_name, venue_profile
from caifeng.records import Article

INTRODUCTION = "我馆成立于1958年，位于文澜路1号，建筑面积6000平方米，藏书40万册，是面向全体市民的公益机构。"
OTHER_TEXT = "这是一部讲述水乡少年成长经历的长篇小说，语言朴素，情节动人，适合小学高年级以上的读者阅读。"

PAGES = {
    "standard heading": ("本馆简介", "", "/a", INTRODUCTION, True),
    "spaced, with the site's name": ("关 于 我 们_青澜市图书馆", "", "/a", INTRODUCTION, True),
    "named": ("青澜市图书馆概况", "", "/a", INTRODUCTION, True),
    "short name": ("走进青图", "", "/a", INTRODUCTION, True),
    "a map's introduction": ("地图简介", "", "/a", OTHER_TEXT, False),
    "english": ("About the Library", "", "/a", INTRODUCTION, True),
    "label when the title is the venue": ("青澜市图书馆", "本馆概况", "/a", INTRODUCTION, True),
    "address alone": (None, "", "https://a.example/about/", INTRODUCTION, True),
    "label that leads to another subject": ("馆长致辞", "本馆概况", "/a", INTRODUCTION, False),
    "department": ("少儿部简介", "", "/a", INTRODUCTION, False),
    "branch": ("青澜市图书馆城东分馆简介", "", "/a", INTRODUCTION, False),
    "exhibition": ("展览简介", "", "/a", INTRODUCTION, False),
    "person": ("About Jane Doe", "", "/a", INTRODUCTION, False),
    "bare heading over a book": ("简介", "", "/a", OTHER_TEXT, False),
    "empty page": ("本馆简介", "", "/a", "建设中", False),
}


@pytest.mark.parametrize("case", PAGES.values(), ids=PAGES)
def test_introduction_page(case):
    assert (introduction_rank(*case[:4]) > 0) is case[4]


def test_the_venues_own_heading_outranks_a_named_venue_and_a_history():
    own, named, history = (
        introduction_rank(title, "", "/a", INTRODUCTION) for title in ("本馆简介", "东岭图书馆简介", "历史沿革")
    )
    assert own > named > history > 0


def test_site_name_stands_in_for_our_venue():
    profile = venue_profile(INTRODUCTION, "本馆简介", "青澜市图书馆")
    assert (profile.name, profile.city) == ("青澜市图书馆", "青澜市")
    assert {evidence.field for evidence in profile.evidence if evidence.where == "source"} == {"name", "city"}


@pytest.mark.parametrize("site", load_sites(), ids=lambda site: site.name)
def test_demo_profiles(site):
    profile = venue_profile(site.about.body, site.about.title, site.name)
    assert {field: getattr(profile, field) for field in site.about.profile} == site.about.profile


HOME_PAGES = {
    "meta tag": ('<meta name="SiteName" content="青澜市图书馆"><title>首页</title>', "青澜市图书馆"),
    "home": ("<title>首页_青澜市图书馆</title>", "青澜市图书馆"),
    "greeting": ("<title>欢迎访问望舒县文化馆官方网站！</title>", "望舒县文化馆"),
    "slogan first": ("<title>传承文明 服务社会 - 青澜市图书馆</title>", "青澜市图书馆"),
    "english": ("<title>Home | Stoke-on-Sea Museum | Come and see</title>", "Stoke-on-Sea Museum"),
    "only home": ("<title>首页</title>", None),
    "no title": ("<p>你好</p>", None),
}


@pytest.mark.parametrize(("markup", "name"), HOME_PAGES.values(), ids=HOME_PAGES)
def test_site_name(markup, name):
    assert site_name(ParsedPage(markup)) == name


WEATHER = "连日降温，专家提醒居民注意取暖安全。"
ARTICLES = {
    "outside paper": (Article(credit="东岭晚报", body=WEATHER), ["reprint"]),
    "ministry": (Article(credit="文化和旅游部", body=WEATHER), ["reprint"]),
    "another library": (Article(credit="东岭市图书馆", body=WEATHER), ["reprint"]),
    "english paper": (Article(credit="The Saltmarsh Courier", body="Ferry fares will rise."), ["reprint"]),
    "outside paper about the venue": (Article(credit="东岭晚报", body="市图书馆新添两万册图书。"), []),
    "outside paper and our venue": (Article(credit="东岭晚报", body="我馆新添两万册图书。"), []),
    "this site": (Article(credit="本网", body=WEATHER), []),
    "short name": (Article(credit="青澜图书馆微信公众号", body=WEATHER), []),
    "department": (Article(credit="少儿部", body=WEATHER), []),
    "person": (Article(credit="张三", body=WEATHER), []),
    "no credit": (Article(body=WEATHER), []),
    "agency dateline": (Article(body=f"新华社北京1月5日电　{WEATHER}"), ["reprint"]),
    "origin at the end": (Article(body=f"{WEATHER}（转载自《东岭晚报》）"), ["reprint"]),
    "picture": (Article(images=["a.jpg"]), ["poster_only"]),
    "picture and a pointer": (Article(body="详情请见下方海报。", images=["a.jpg"]), ["poster_only"]),
    "short notice with a picture": (Article(body="明日闭馆一天。", images=["a.jpg"]), []),
    "file": (Article(body="附件：年报.pdf", attachments=["a.pdf"], attachment_names=["年报.pdf"]), ["file_only"]),
    "text with a file": (Article(body=WEATHER, attachments=["a.pdf"], attachment_names=["年报.pdf"]), []),
    "nothing at all": (Article(), []),
}


@pytest.mark.parametrize(("article", "flags"), ARTICLES.values(), ids=ARTICLES)
def test_news_flags(article, flags):
    assert news_flags(article, ["浙江省青澜市图书馆"]) == flags


def test_nothing_is_a_reprint_on_a_site_with_no_name():
    assert news_flags(Article(credit="东岭晚报", body=WEATHER), [""]) == []
