from web_kit import EVERYONE, OPERATORS, OWNER, Route

from caifeng.store.models import Page
from caifeng.store.pages import save_contents
from caifeng.store.reading import save_view
from caifeng.urls import page_key


def record(office):
    return [office.record.pk]


def archived(office):
    Page.objects.create(source=office.source, key=office.record.key, url=office.record.url, kind="article", trail={})
    save_contents(office.source.pk, {office.record.key: b"<p>text</p>"})
    return record(office)


def attached(office):
    url, path = "https://library.example/a.pdf", office.store.home / "a.pdf"
    path.write_bytes(b"%PDF")
    Page.objects.create(source=office.source, key=page_key(url), url=url, trail={"facts": {"saved": str(path)}})
    return [office.store.add("见附件", attachments=[url]).pk, 0]


def view(office):
    return [save_view(office.operator, "讲座", "q=讲座").pk]


ROUTES = {
    "records": Route(EVERYONE, query=lambda office: f"source={office.record.source_id}"),
    "record-counts": Route(EVERYONE),
    "calendar": Route(EVERYONE),
    "venues": Route(EVERYONE),
    "records-export": Route(EVERYONE, query=lambda office: "format=csv"),
    "records-act": Route(OPERATORS, "POST", data=lambda office: {"act": "delete", "record": record(office)}),
    "trash": Route(OPERATORS),
    "records-restore": Route(OPERATORS, "POST", data=lambda office: {"record": record(office)}),
    "saved-views": Route(EVERYONE),
    "saved-view-add": Route(EVERYONE, "GET POST", data=lambda office: {"name": "全部"}),
    "saved-view": Route(frozenset({"operator"}), "GET POST", view, lambda office: {"name": "讲座预告"}),
    "saved-view-delete": Route(frozenset({"operator"}), "POST", view, lambda office: {"confirmed": 1}),
    "record-add": Route(OPERATORS, "GET POST", data=lambda office: {"title": "来函"}),
    "record": Route(EVERYONE, args=record),
    "record-copy": Route(EVERYONE, args=archived),
    "record-changes": Route(EVERYONE, args=record),
    "record-copy-page": Route(EVERYONE, args=archived),
    "record-copy-raw": Route(EVERYONE, args=archived),
    "record-file": Route(EVERYONE, args=attached),
    "record-correct": Route(OWNER, "GET POST", record, lambda office: {"title": "新题"}, lambda office: "field=title"),
    "record-undo": Route(OWNER, "POST", record, lambda office: {"field": "title"}),
    "record-tone": Route(OWNER, "POST", record, lambda office: {"tone": "negative"}),
    "record-favourite": Route(EVERYONE, "POST", record, lambda office: {"on": 1}),
    "record-delete": Route(OWNER, "POST", record),
}
