"""Archived pages, a draft to teach on them, and a worker's part played in this process."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connections
from django.urls import reverse
from django.utils import timezone

from caifeng.crawl.frontier import Entry, Link
from caifeng.jobs.queue import analysis_jobs
from caifeng.limits import DEFAULTS
from caifeng.store import lessons
from caifeng.store.applications import apply_due
from caifeng.store.frontier import in_database
from caifeng.store.models import Record
from caifeng.store.models.lessons import Lesson
from caifeng.store.pages import save_contents, save_entries
from caifeng.store.shelves import held_page, open_page
from caifeng.store.workers import beat


@pytest.fixture
def stand_in_worker(store):
    """Jobs are done as they are queued. Call it to have wrappers applied."""
    beat(timezone.now())
    analysis_jobs.immediate = True
    with ThreadPoolExecutor(1) as thread:  # Playwright keeps an event loop in this one
        yield lambda: thread.submit(_apply).result()
    analysis_jobs.immediate = False


def _apply():
    apply_due(timezone.now())
    connections.close_all()
    asyncio.run(in_database(connections.close_all))  # its thread outlives each test's store


def archive(source, pages, kind="other"):
    """Keeps `{path: html}` as a run would, and returns their keys."""
    links = [Link(source.url + path, "link") for path in pages]
    entries = [Entry(link.key, link, "stored", kind=kind, address=link.url) for link in links]
    save_entries(source.pk, None, entries)
    save_contents(source.pk, {link.key: html.encode() for link, html in zip(links, pages.values(), strict=True)})
    return [link.key for link in links]


def items(source):
    rows = Record.objects.filter(source=source, kind="item").order_by("id")
    return [dict(row.fields["values"]) for row in rows]


class Pupil:
    """A draft, changed through the same requests that its page sends."""

    def __init__(self, office, source, key, pk=None):
        self.client, self.source, self.key = office.client(), source, key
        self.pk = pk or lessons.begin(office.admin, source, held_page(source.pk, key), "table").pk

    @classmethod
    def editing(cls, office, version):
        office.client().post(reverse("wrapper-edit", args=[version.pk]), follow=True)
        draft = Lesson.objects.latest("id")
        return cls(office, draft.source, draft.page, draft.pk)

    @property
    def texts(self):
        return open_page(self.source.pk, held_page(self.source.pk, self.key), DEFAULTS).texts

    def send(self, action, page=None, **values):
        """Returns the refusal, if there is one."""
        url = f"{reverse('lesson-change', args=[self.pk])}?page={page or self.key}"
        response = self.client.post(url, {"action": action, **values})
        assert response.status_code == 200
        return response.text if response["Content-Type"].startswith("text/plain") else ""

    def click(self, text, nth=0, page=None, part="", **values):
        texts = open_page(self.source.pk, held_page(self.source.pk, page or self.key), DEFAULTS).texts
        number = [number for number, own in enumerate(texts) if own == text][nth]
        assert self.send("point", page, first=number, last=number, text=part, **values) == ""

    def save(self, name="table"):
        return self.client.post(reverse("lesson-save", args=[self.pk]), {"name": name}, follow=True)

    @property
    def trial(self):
        return Lesson.objects.get(pk=self.pk).trial

    @property
    def names(self):
        return [column["name"] for column in self.trial["columns"]]

    @property
    def table(self):
        return [record for page in self.trial["pages"] for record in page["records"]]
