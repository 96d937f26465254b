import json

from caifeng.extract.articles import NO_TEMPLATE, Template, learn_template, read_article
from caifeng.extract.page import ParsedPage

SUBJECTS = [
    "古籍修复体验",
    "少儿绘本故事",
    "夜间延时开放",
    "志愿者招募",
    "地方志捐赠",
    "数据库试用",
    "摄影展征稿",
    "自习座位预约",
]
WELCOME = "欢迎来到示例馆，我们全年无休，竭诚为每一位读者提供借阅、咨询和培训服务。"
FOLLOW = "更多精彩内容，请关注本馆的公众号。"


def page(title, content, byline="发布时间：2024-05-03 来源：办公室", extra=""):
    return ParsedPage(
        f'<title>{title}-示例馆</title><div class="c"><h2>{title}</h2><div class="i">{byline}</div>'
        f'<div class="t">{content}</div>{extra}</div><div class="z"><p>{WELCOME}</p><p>示例馆</p></div>',
        "http://example.org/a.html",
    )


def news(subject, closing="", **parts):
    return page(subject, f"<p>{f'{subject}的安排已经确定，请留意。' * 20}</p><p>示例馆</p>{closing}", **parts)


def weekly(number):
    return page(
        f"周末故事会第{number}期",
        f"<p>本期讲第{number}个故事。</p><p>活动地点：少儿室</p><p>名额有限，先到先得，请家长陪同参加。</p>"
        '<p><img src="/poster.jpg"></p><p><a href="/form.doc">报名表</a></p>',
    )


def test_repeated_text_is_not_the_body_of_an_empty_article():
    template = learn_template([news(subject) for subject in SUBJECTS])
    assert read_article(page("海报", ""), template=template).body == ""


def test_a_closing_appeal_goes_and_the_sign_off_stays():
    pages = [news(subject, f'<p>{FOLLOW}</p><p><img src="/follow.jpg"></p>') for subject in SUBJECTS]
    article = read_article(pages[0], template=learn_template(pages))
    assert article.body.endswith("请留意。\n示例馆")
    assert article.images == []


def test_sibling_notices_keep_all_that_they_share():
    pages = [weekly(number) for number in range(12)]
    article = read_article(pages[0], template=learn_template(pages, [page("列表", "", byline="")]))
    assert article.html == read_article(pages[0]).html
    assert "名额有限" in article.body
    assert (article.credit, len(article.images), len(article.attachments)) == ("办公室", 1, 1)


def test_notices_with_one_title_keep_it():
    pages = [page("闭馆通知", f"<p>本馆{day}日闭馆，请相互转告。</p>") for day in range(1, 9)]
    assert read_article(pages[0], template=learn_template(pages)).title == "闭馆通知"


def test_a_date_and_a_file_on_every_page_are_not_the_articles():
    parts = {"byline": "2025-01-01", "extra": '<p><a href="/guide.pdf">入馆指南</a></p>'}
    pages = [news(subject, **parts) for subject in SUBJECTS]
    article = read_article(pages[0], template=learn_template(pages, [page("列表", "", **parts)]))
    assert (article.published, article.attachments) == (None, [])


def test_too_few_pages_teach_nothing():
    assert learn_template([weekly(1), weekly(2)]) == NO_TEMPLATE


def test_a_template_survives_json():
    template = learn_template([news(subject) for subject in SUBJECTS])
    assert template != NO_TEMPLATE
    assert Template.from_data(json.loads(json.dumps(template.to_data()))) == template
