"""What runs have learned about a source's site as a whole."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from caifeng.crawl.scope import Scope
from caifeng.extract.articles import NO_TEMPLATE, Template


@dataclass(slots=True)
class Site:
    given_name: str = ""  # from the user's list
    name: str = ""  # from its own pages
    scope: Scope | None = None
    template: Template = NO_TEMPLATE
    template_articles: int = 0  # how many the template was learned from
    recipes: dict[str, dict[str, Any]] = field(default_factory=dict)  # the JSON call behind each list page, by its key
    usual: dict[str, dict[str, Any]] = field(default_factory=dict)  # how each wrapper's fields usually look
    applied: dict[str, str] = field(default_factory=dict)  # digests of the choices that its pages were read under

    @property
    def names(self) -> list[str]:
        return [name for name in (self.given_name, self.name) if name]

    @classmethod
    def from_data(cls, data: dict[str, Any], given_name: str) -> Self:
        scope = Scope(**data["scope"]) if data.get("scope") else None
        return replace(
            cls(**data), given_name=given_name, scope=scope, template=Template.from_data(data.get("template", {}))
        )

    def to_data(self) -> dict[str, Any]:
        return asdict(self) | {"template": self.template.to_data()}
