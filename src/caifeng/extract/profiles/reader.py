"""Gather what each reader finds into one profile."""

from typing import Any

from caifeng.extract.profiles.founding import find_founding
from caifeng.extract.profiles.names import find_name
from caifeng.extract.profiles.passage import Fact, Passage
from caifeng.extract.profiles.places import find_places
from caifeng.extract.profiles.quantities import find_quantities
from caifeng.records import Profile


def read(text: str, title: str, site_name: str) -> Profile:
    body = Passage(text, "body")
    name = find_name(body, Passage(title, "title"), Passage(site_name, "source"))
    found = {"name": name, "introduction": _introduction(body), "founded": find_founding(body)}
    found |= find_places(body, name) | find_quantities(body)
    facts = {field: fact for field, fact in found.items() if fact}
    values: dict[str, Any] = {field: fact.value for field, fact in facts.items()}
    return Profile(**values, evidence=[fact.evidence(field) for field, fact in facts.items()])


def _introduction(body: Passage) -> Fact | None:
    return Fact(body.original.strip(), body, 0, len(body.text), "whole_text") if body.text else None
