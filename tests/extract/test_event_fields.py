from datetime import date, datetime

import pytest

from caifeng.extract.events import read_activities

PUBLISHED = date(2024, 5, 15)

# What is added to a bare notice, the field, and its value.
ADDED = {
    "labelled fee": ("费用：每人20元", "fee", "每人20元"),
    "price in prose": ("现场收取材料费15元。", "fee", "材料费15元"),
    "free gift is not free entry": ("现场免费提供茶水。", "fee", None),
    "labelled sign-up": ("报名方式：到服务台登记", "signup", "到服务台登记"),
    "sign-up in prose": ("请扫码报名。座位先到先得。", "signup", "请扫码报名"),
    "sign-up range": ("报名时间：5月16日9:00至5月17日17:00", "signup_deadline", datetime(2024, 5, 17, 17)),
    "sign-up opens": ("报名时间：5月16日9:00起", "signup_deadline", None),
    "deadline in prose": ("请于5月17日前报名。", "signup_deadline", date(2024, 5, 17)),
    "remarks": ("温馨提示：请自带水杯。", "remarks", "请自带水杯。"),
    "introduction": ("内容简介：从一枚铜钱说起。\n报名请到服务台。", "introduction", "从一枚铜钱说起。"),
    "sign-up desk": ("报名地点：一楼服务台", "place", None),
    "room beats address": ("地址：示例路1号\n地点：报告厅", "place", "报告厅"),
    "moderator": ("主持人：张三", "presenters", []),
    "rare surname in a list": ("主讲人：张三、某甲", "presenters", ["张三", "某甲"]),
    "both scripts": ("主讲人：San Zhang张三 教授", "presenters", ["张三"]),
    "one body with 和": ("由市文化和旅游局和市图书馆主办。", "organizers", ["市文化和旅游局", "市图书馆"]),
    "helpers": ("承办：市文化馆  支持单位：示例银行", "organizers", ["市文化馆"]),
    "fax and group": ("电话：55500100 传真：55500101 QQ群：55500102", "contacts", ["55500100"]),
    "number with no cue": ("藏品编为55500100。", "contacts", []),
    "companion is no limit": ("6岁以下须由家长陪同。", "age_limit", None),
    "rooms are not places offered": ("当天开放6个展厅。", "capacity", None),
    "a team's size": ("每队不少于8人，不超过12人。", "capacity", None),
    "a school's share": ("对象：小学生，每校推荐6名", "capacity", None),
    "places after a team's size": ("每队3人，共招募30人。", "capacity", 30),
    "prize desk": ("奖品请于5月20日到少儿馆服务台领取。", "place", None),
    "guest of a series": ("作家张三做客示例人文讲堂。", "place", None),
    "leader of a reading": ("领读人张三将带领大家重读经典。", "presenters", ["张三"]),
    "tickets each": ("每人限领6张。", "capacity", None),
}


@pytest.mark.parametrize(("added", "field", "value"), ADDED.values(), ids=ADDED)
def test_field(added, field, value):
    [activity] = read_activities(f"讲座时间：5月18日14:00\n{added}", "示例讲座", PUBLISHED)
    assert getattr(activity, field) == value


HEADLINES = {
    "notice": ("关于举办少儿书法比赛的通知", "少儿书法比赛", "competition"),
    "host and ending": ("我馆举办迎春音乐会圆满落幕", "迎春音乐会", "performance"),
    "series": ("示例讲坛第8期：如何看展览", "如何看展览", "lecture"),
    "held at": ("“山河”摄影展在示例美术馆开幕", "“山河”摄影展", "exhibition"),
    "lookalike": ("示例陈列馆开展围棋培训", "围棋培训", "training"),
    "prizes on show": ("获奖作品展", "获奖作品展", "exhibition"),
    "format and subject": ("活动预告｜绘本分享会", "绘本分享会", "reading"),
}


@pytest.mark.parametrize(("title", "name", "kind"), HEADLINES.values(), ids=HEADLINES)
def test_name_and_type_from_the_headline(title, name, kind):
    [activity] = read_activities("时间：5月18日\n地点：二楼", title, PUBLISHED)
    assert (activity.name, activity.type) == (name, kind)


STAGES = {
    "still to come": ("讲座将于5月18日在报告厅举行。", "announced", None),
    "over": ("5月12日，讲座在报告厅举行，120余名读者参加。", "reported", 120),
    "earlier today": ("今天上午，讲座在报告厅成功举办。", "reported", None),
    "posted late": ("讲座时间：5月12日\n欢迎报名。", "announced", None),
}


@pytest.mark.parametrize(("text", "stage", "attendance"), STAGES.values(), ids=STAGES)
def test_stage_and_attendance(text, stage, attendance):
    [activity] = read_activities(text, "示例讲座", PUBLISHED)
    assert (activity.stage, activity.attendance) == (stage, attendance)


COLUMNS = {
    "column decides": ("山河之间", "展览信息", "exhibition"),
    "headline outranks it": ("山河之间音乐会", "展览信息", "performance"),
    "column of anything": ("山河之间", "通知公告", "other"),
}


@pytest.mark.parametrize(("title", "column", "kind"), COLUMNS.values(), ids=COLUMNS)
def test_column_helps_decide_the_type(title, column, kind):
    assert read_activities("活动时间：5月18日", title, PUBLISHED, column=column)[0].type == kind


NO_EVENT = {
    "nothing": ("", ""),
    "tender under a plain title": ("智慧场馆系统", "采购方式：磋商\n时间：5月18日\n地点：会议室\n名称：某公司"),
    "plan under a plain title": ("阳光体育", "阳光体育方案\n活动时间：每天9:20\n活动地点：操场"),
    "clause as a title": ("C-3 组织教师参加培训。按期完成", "学校每年举办培训。"),
    "conference agenda": ("年会会议议程", "时间：5月18日\n地点：会议厅\n主讲人：张三"),
    "venue's own page": ("示例博物馆", "示例博物馆建于1990年。陈列分为三个部分。"),
    "news of a film": ("", "5月12日，电影《远行》剧组在示例市举行开机仪式。"),
    "article with a title": ("假期见闻", "5月12日，某报刊登题为“假期”的文章。"),
}


@pytest.mark.parametrize(("title", "text"), NO_EVENT.values(), ids=NO_EVENT)
def test_no_event(title, text):
    assert read_activities(text, title, PUBLISHED) == []
