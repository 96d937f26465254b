import pytest
from text.themes import collection

from caifeng.text.reprints import band_keys, is_reprint

NOTICE = """市图书馆将于2026年5月3日上午9:30在城东分馆举办《星空的故事》讲座，由鲁迅研究会协办，限80人。
讲座面向全体市民，不收取任何费用。请提前十五分钟入场，按工作人员的指引就座，并将手机调至静音。
场内不设饮水处，儿童须由家长陪同。散场以后，读者可以到服务台借阅相关图书，也可以留下对今后活动的建议。"""
ENGLISH = """The reading room on Mill Lane will close on 3 May while the roof is repaired. Books that fall due that day
may be returned a week later without a fine, and reserved titles will be kept at the front desk until the room opens."""

COPIES = {
    "the same": NOTICE,
    "dateline and credits": f"本报讯（记者 某某）{NOTICE}\n来源：市图书馆\n责任编辑：某某\n发布时间：2026-04-28",
    "reworded": NOTICE.replace("举办", "举行").replace("全体市民", "所有群众").replace("散场以后", "结束后"),
    "last sentence cut": NOTICE.partition("散场")[0],
    "sentence added": NOTICE + "去年同类讲座共有600人参加。",
    "same date in another form": NOTICE.replace("2026年5月3日", "2026-05-03"),
    "same date in characters": NOTICE.replace("2026年5月3日", "五月三日"),
    "traditional and reflowed": NOTICE.replace("图书馆", "圖書館").replace("\n", "").replace("，", ", "),
}
OTHERS = {
    "another day": NOTICE.replace("3日", "9日"),
    "another day in characters": NOTICE.replace("5月3日", "五月十三日"),
    "another time of day": NOTICE.replace("上午", "晚上"),
    "another number": NOTICE.replace("80", "60"),
    "another person": NOTICE.replace("鲁迅", "老舍"),
    "another branch": NOTICE.replace("城东", "湖畔"),
    "another work": NOTICE.replace("星空", "种子"),
    "quoted in a digest": NOTICE + "".join(collection(music=8)[0]),
    "unrelated": "水稻进入收割季节，农田一片金黄。",
    "empty": "",
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_copies_share_a_key_and_pass_the_check(copy):
    assert set(band_keys(NOTICE)) & set(band_keys(copy))
    assert is_reprint(NOTICE, copy)
    assert is_reprint(copy, NOTICE)


@pytest.mark.parametrize("other", OTHERS.values(), ids=OTHERS)
def test_other_texts_stay_apart(other):
    assert not is_reprint(NOTICE, other)
    assert not is_reprint(other, NOTICE)


def test_each_sites_own_credit_is_no_difference():
    assert is_reprint(f"{NOTICE}\n来源：北京日报 浏览次数：12", f"{NOTICE}\n来源：上海日报 浏览次数：907")


def test_english():
    assert is_reprint(ENGLISH, ENGLISH.replace("repaired", "mended"))
    assert not is_reprint(ENGLISH, ENGLISH.replace("May while", "June while"))
    assert not is_reprint(ENGLISH, ENGLISH.replace("Mill", "Church"))


def test_a_title_may_be_rewritten_but_not_refilled():
    assert is_reprint(NOTICE, NOTICE, "5月3日天文讲座", "80个座位，等你来看星星")
    assert not is_reprint(NOTICE, NOTICE, "第3期天文讲座通知", "第4期天文讲座通知")


def test_a_very_short_body_needs_the_same_title():
    assert is_reprint("详见附件。", "详见附件。", "闭馆通知", "闭馆通知")
    assert not is_reprint("详见附件。", "详见附件。", "闭馆通知", "招聘启事")


def test_unrelated_texts_share_no_key():
    keys = [key for text in collection(music=1, farming=1, railways=1)[0] for key in band_keys(text)]
    assert len(set(keys)) == 3 * 24
    assert all(-(2**63) <= key < 2**63 for key in keys)
    assert band_keys("……") == []


def test_a_labelled_value_is_a_fact():
    assert not is_reprint(f"{NOTICE}\n主题：观星\n欢迎参加。", f"{NOTICE}\n主题：剪纸\n欢迎参加。")
