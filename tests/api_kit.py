"""Calling the REST API as a user of the office."""

from django.test import Client

from caifeng.store.tokens import add_token


class Caller:
    def __init__(self, user=None, may_change=True):
        self.secret = add_token(user, "test", may_change) if user else ""
        headers = {"Accept-Language": "en"} | ({"Authorization": f"Bearer {self.secret}"} if user else {})
        self.client = Client(headers=headers, enforce_csrf_checks=True)

    def send(self, method, path, body=None):
        return getattr(self.client, method.lower())(f"/api/v1{path}", body, content_type="application/json")

    def get(self, path, **query):
        response = self.client.get(f"/api/v1{path}", query)
        assert response.status_code == 200, response.text
        return response.json()


def fill_office(office):
    """One of everything, each with the id 1, and the operator's own."""
    from briefing_kit import STORY, draft_of, may, series_of

    from caifeng.briefings.issuing import issue
    from caifeng.store.analysis import analyse_all
    from caifeng.store.queue import queue_run, stop_run
    from caifeng.store.topics import Changes, add_topic

    event = {"name": "通借通还说明会", "type": "lecture", "start": may(9), "place": "报告厅"}
    office.store.add(STORY, "全省图书馆一证通借", may(5), source=office.source.key, events=[event])
    queue_run(office.source)
    stop_run(office.source)
    add_topic("图书馆", Changes(keywords=["图书馆"]), office.operator)
    analyse_all()
    issue(draft_of(series_of(office.operator)), office.operator)
