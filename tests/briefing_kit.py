"""Series, drafts and templates for the tests, and the text of a Word file."""

from datetime import date
from io import BytesIO

import docx
from docx.oxml.ns import qn

from caifeng.briefings.drafts import in_order, start_draft
from caifeng.store.models import User
from caifeng.store.models.briefings import Briefing, Series
from caifeng.store.roles import built_in_role

FIRST_WEEK = {"since": date(2026, 5, 4), "until": date(2026, 5, 10)}
SECOND_WEEK = {"since": date(2026, 5, 11), "until": date(2026, 5, 17)}
STORY = (
    "全省公共图书馆自五月起实现一证通借，读者凭任意一家公共图书馆的借书证，即可在全省一百二十家图书馆借还图书。"
    "省图书馆负责建设统一的物流和结算平台，各市县图书馆负责本地的接收和分拣。通借图书的借期为三十天，可以续借一次。"
    "试运行三个月来，已有两万多名读者使用了这项服务，跨馆归还的图书超过五万册。"
)


def may(day):
    return date(2026, 5, day)


def officer(name="officer", role="operator"):
    return User.objects.get_or_create(username=name, defaults={"role": built_in_role(role)})[0]


def series_of(owner=None, name="文化简报", **settings):
    return Series.objects.get_or_create(name=name, defaults={"owner": owner or officer(), **settings})[0]


def draft_of(series=None, **settings):
    series = series or series_of()
    return start_draft(Briefing(series=series, owner=series.owner, **FIRST_WEEK | settings))


def titles(briefing):
    return [item.title for item in in_order(briefing)]


def template(*paragraphs, header=None):
    """Each paragraph is its text, or a list of its runs' texts."""
    document = docx.Document()
    for runs in paragraphs:
        paragraph = document.add_paragraph()
        for text in [runs] if isinstance(runs, str) else runs:
            paragraph.add_run(text)
    if header:
        document.sections[0].header.paragraphs[0].text = header
    return saved(document)


def saved(document):
    document.save(stream := BytesIO())
    return stream.getvalue()


def opened(content):
    return docx.Document(BytesIO(content))


def lines_of(content):
    """Tables' paragraphs too, in order."""
    texts = (paragraph.text for paragraph in opened(content).element.body.iter(qn("w:p")))
    return list(filter(None, texts))
