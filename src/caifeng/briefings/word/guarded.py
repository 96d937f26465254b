"""Users' own templates. Jinja's sandbox bounds neither time nor memory, so they are filled in a child process."""

import json
import subprocess
import sys
import time
import zlib
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from datetime import date
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile

import psutil

from caifeng.briefings.paper import KINDS, Contents, Entry, Masthead, Paper, lay_out
from caifeng.extract.documents.archive import Archive
from caifeng.extract.documents.source import Unreadable
from caifeng.limits import Limits
from caifeng.messages import Language, say
from caifeng.records import Problem

_WATCH_SECONDS = 0.05
_MACROS = ("vbaProject.bin", "vbaData.xml")


def check_template(content: bytes, limits: Limits) -> None:
    """Try it on briefings of each kind, with every value stated and with as few as can be."""
    _check_archive(content, limits)
    bare = Masthead("-", date(2026, 1, 1))
    papers = [lay_out(bare, Contents([Entry("-")], kind)) for kind in KINDS]
    _in_child(content, [*(sample_paper(kind, "zh") for kind in KINDS), *papers], limits)


def fill_guarded(content: bytes, paper: Paper, limits: Limits) -> bytes:
    return _in_child(content, [paper], limits)


def sample_paper(kind: str, language: Language) -> Paper:
    def words(name: str, **values: int) -> str:
        return say(f"briefing_template.sample_{name}", language, **values)

    day, unit, text = date(2026, 5, 8), words("unit"), f"{words('text')}\n{words('text')}"
    sections = [words("section", number=number) for number in (1, 1, 2, 3)]
    entries = [
        Entry(words("title", number=number), text, section, unit, unit, section, day, f"https://news.example/{number}")
        for number, section in enumerate(sections, 1)
    ]
    masthead = Masthead(say("briefing_paper.default_name", language), day, language, unit, 3, 41, unit, unit, unit, 20)
    return lay_out(masthead, Contents(entries, kind, words("text"), date(2026, 5, 4), day))


def _check_archive(content: bytes, limits: Limits) -> None:
    if len(content) > limits.upload_bytes:
        raise Problem("briefing_template.too_large", name="upload_bytes", value=limits.upload_bytes)
    try:
        archive = Archive(content, limits)
        archive.check()
        if any(name.endswith(_MACROS) for name in archive.names) or not _is_document(archive):
            raise Problem("briefing_template.not_docx")
        for name in archive.names:
            if name.endswith((".xml", ".rels")) and archive.read(name, 1):
                deque(archive.events(name), maxlen=0)  # refuses entities and deep nesting
    except Unreadable as error:
        if error.fault == "too_large":
            values = {"members": limits.archive_members, "bytes": limits.archive_bytes, "depth": limits.data_depth}
            raise Problem("briefing_template.unpacks_too_large", **values) from error
        raise Problem("briefing_template.not_docx") from error
    except (BadZipFile, ExpatError, KeyError, EOFError, ValueError, NotImplementedError, zlib.error) as error:
        raise Problem("briefing_template.not_docx") from error


def _is_document(archive: Archive) -> bool:
    return b"wordprocessingml.document.main+xml" in archive.read("[Content_Types].xml")


def _in_child(content: bytes, papers: list[Paper], limits: Limits) -> bytes:
    order = json.dumps({"papers": papers, "seconds": limits.template_seconds, "bytes": limits.template_bytes})
    command = [sys.executable, "-P", "-m", "caifeng.briefings.word.child"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child,
        ThreadPoolExecutor(1) as pool,
    ):
        exchange = pool.submit(child.communicate, order.encode() + b"\n" + content)
        deadline = time.monotonic() + limits.template_seconds
        try:
            while not wait([exchange], _WATCH_SECONDS).done:
                _check_child(child.pid, deadline, limits)
        finally:
            child.kill()
    if child.returncode:
        raise Problem("briefing_template.damaged", detail=f"exit {child.returncode}")
    said, _, document = exchange.result()[0].partition(b"\n")
    if fault := json.loads(said):
        raise Problem(fault["code"], **fault["values"])
    return document


def _check_child(pid: int, deadline: float, limits: Limits) -> None:
    if time.monotonic() > deadline:
        raise Problem("briefing_template.too_slow", value=f"{limits.template_seconds:g}")
    with suppress(psutil.Error):  # it has just ended
        if psutil.Process(pid).memory_info().rss > limits.template_bytes:
            raise Problem("briefing_template.too_hungry", value=limits.template_bytes)
