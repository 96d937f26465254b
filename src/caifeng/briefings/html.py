"""A briefing as one HTML file that needs nothing else."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, StrictUndefined, Template

from caifeng.briefings.paper import Paper
from caifeng.messages import say


def as_html(paper: Paper) -> str:
    def words(name: str, **values: object) -> str:
        return say(f"briefing_paper.{name}", paper["language"], **values)

    lang = "zh-CN" if paper["language"] == "zh" else "en"
    return _template().render(paper, words=words, lang=lang, stylesheet=stylesheet())


def sheet_of(html: str) -> str:
    """The part to show within another page, which then needs `stylesheet`."""
    return html.partition("<body>")[2].rpartition("</body>")[0]


def stylesheet() -> str:
    return files(__package__).joinpath("sheet.css").read_text("utf-8")


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    return environment.from_string(files(__package__).joinpath("sheet.html").read_text("utf-8"))
