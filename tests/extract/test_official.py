from datetime import date

import pytest

from caifeng.extract.official import Official, official_header, read_official
from caifeng.extract.page import ParsedPage

TITLE = "关于开展全民阅读活动的通知"
TEXT = "各有关单位：\n根据《阅读促进办法》（青政发〔2019〕3号），现将有关事项通知如下。"
BUREAU = "青禾县文化和旅游局"
DAY = date(2024, 3, 21)

NUMBERS = {
    "own line": (TITLE, "青文发〔2024〕5号", "青文发〔2024〕5号"),
    "square brackets": (TITLE, "青文发[2024] 5号", "青文发〔2024〕5号"),
    "heavy brackets": (TITLE, "（青文发【2024】5号）", "青文发〔2024〕5号"),
    "round brackets": (TITLE, "青文发（2024）5号 签发人：", "青文发〔2024〕5号"),
    "label": (TITLE, "文 号：青文发〔2024〕5号", "青文发〔2024〕5号"),
    "order": ("阅读促进办法", "青禾市人民政府令\n第12号", "青禾市人民政府令第12号"),
    "announcement": ("青禾市税务局公告2024年第3号", "", "青禾市税务局公告2024年第3号"),
    "ends the title": (f"{TITLE}（青文发〔2024〕5号）", "", "青文发〔2024〕5号"),
    "runs on from the title": (f"{TITLE}青文发〔2024〕5号", "", "青文发〔2024〕5号"),
    "cited in the text": (TITLE, "", None),
    "cited in the title": ("关于废止青文发〔2020〕1号文件的通知", "", None),
    "cited at the title's end": ("我县认真落实《阅读促进办法》（青政发〔2019〕3号）", "", None),
    "cited on a wrapped line": (TITLE, "根据青政发〔2019〕3号", None),
    "list of documents": ("文件目录", "青文发〔2024〕5号\n青文发〔2024〕6号", None),
    "licence": (TITLE, "批准文号：青卫字〔2024〕5号", None),
    "commentary": (f"政策解读：{TITLE}（青文发〔2024〕5号）", "", None),
    "issue of a newsletter": ("馆讯", "2024年第3号", None),
}


@pytest.mark.parametrize(("title", "head", "number"), NUMBERS.values(), ids=NUMBERS)
def test_number(title, head, number):
    assert read_official(title, f"{head}\n{TEXT}").number == number


SIGN_OFFS = {
    "plain": (TITLE, f"{BUREAU}\n2024年3月21日", BUREAU, DAY),
    "numerals": (TITLE, f"{BUREAU}\n二〇二四年三月二十一日\n（此件公开发布）", BUREAU, DAY),
    "letter for zero": (TITLE, f"{BUREAU}（盖章） 二O二四年三月二十一日", BUREAU, DAY),
    "joint": (
        TITLE,
        f"{BUREAU} 青禾县教育局\n青禾县总工会\n2024年3月21日",
        f"{BUREAU}、青禾县教育局、青禾县总工会",
        DAY,
    ),
    "before an attachment": (TITLE, f"{BUREAU}\n2024年3月21日\n附件\n青禾县教育局\n2023年1月5日", BUREAU, DAY),
    "title alone": (f"{BUREAU} 青禾县教育局{TITLE}", "", f"{BUREAU}、青禾县教育局", None),
    "deadline": (BUREAU + TITLE, "截止日期：\n2024年3月21日", BUREAU, None),
    "table row": (BUREAU + TITLE, "青禾县教育局\t2024年3月21日", BUREAU, None),
    "no such day": (TITLE, f"{BUREAU}\n2024年2月31日", BUREAU, None),
}


@pytest.mark.parametrize(("title", "ending", "issuer", "signed"), SIGN_OFFS.values(), ids=SIGN_OFFS)
def test_issuer_and_date_with_their_evidence(title, ending, issuer, signed):
    body = f"{TEXT}\n{ending}"
    official = read_official(title, body)
    assert (official.issuer, official.signed) == (issuer, signed)
    for evidence in official.evidence:
        assert {"title": title, "body": body}[evidence.where][slice(*evidence.span)] == evidence.text


OTHERS = {
    "news": ("我县开展全民阅读活动", f"{BUREAU}\n2024年3月21日"),
    "news of a document": (f"{BUREAU}发布{TITLE}", ""),
    "library": ("青禾县图书馆关于闭馆的通知", "青禾县图书馆\n2024年3月21日"),
    "library's department": ("闭馆公告", "青禾县图书馆办公室\n2024年3月21日"),
    "university's department": ("关于期末考试的通知", "教务部\n2024年3月21日"),
    "forwarded": (f"转发{BUREAU}{TITLE}", ""),
}


@pytest.mark.parametrize(("title", "ending"), OTHERS.values(), ids=OTHERS)
def test_other_texts_stay_empty(title, ending):
    assert read_official(title, f"{TEXT}\n{ending}") == Official()


HEADERS = {
    "table": f"<table><tr><th>索 引 号<td>0001/2024-5<th>发布日期<td>2024-04-02<tr><th>发文机关：<td>{BUREAU}"
    "<th>成文日期：<td>2024年03月21日<tr><th>发文字号：<td>青文发〔<b>2024</b>〕5号</table>",
    "one line": f"<p>文&emsp;号：青文发[2024]5号 发布机构：{BUREAU} 成文日期：2024-03-21 发布日期：2024-04-02",
}


@pytest.mark.parametrize("markup", HEADERS.values(), ids=HEADERS)
def test_disclosure_table(markup):
    official = read_official("全民阅读方案", TEXT, official_header(ParsedPage(markup)))
    assert (official.number, official.issuer, official.signed) == ("青文发〔2024〕5号", BUREAU, DAY)


def test_an_empty_field_does_not_take_its_neighbours_value():
    header = official_header(ParsedPage("<p>文号：<p>发布机构：<p>成文日期：<p>发布日期：2024-04-02"))
    assert read_official(TITLE, TEXT, header) == Official()


def test_news_under_a_disclosure_table_stays_empty():
    header = official_header(ParsedPage(f"<p>索引号：1<p>发布机构：{BUREAU}<p>成文日期：2024-03-21<p>文号：无"))
    assert read_official("我县开展全民阅读活动", TEXT, header) == Official()


def test_a_page_without_a_disclosure_table_has_no_header():
    assert official_header(ParsedPage("<p>申请时请写明文号。")) == ""
