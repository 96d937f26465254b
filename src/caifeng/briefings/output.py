"""A briefing's files."""

from dataclasses import dataclass

from pathvalidate import sanitize_filename

from caifeng.briefings.paper import Paper

FORMATS = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "html": "text/html; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
}


@dataclass(frozen=True, slots=True)
class Look:
    """Of the Word file."""

    template: bytes | None = None  # a user's own, which `word.guarded.check_template` has passed
    has_official_fonts: bool = False


def render(paper: Paper, format: str, look: Look) -> bytes:
    if format == "docx":
        return _as_word(paper, look)
    from caifeng.briefings.html import as_html
    from caifeng.briefings.markdown import as_markdown

    return (as_html(paper) if format == "html" else as_markdown(paper)).encode()


def file_name(title: str, format: str) -> str:
    return f"{sanitize_filename(title, max_len=200) or 'briefing'}.{format}"


def _as_word(paper: Paper, look: Look) -> bytes:
    from caifeng.briefings.word.builtin import builtin_template
    from caifeng.briefings.word.filling import fill
    from caifeng.briefings.word.guarded import fill_guarded
    from caifeng.store.collecting import office_limits  # the command loads this module before the store is open

    if look.template is None:
        return fill(builtin_template(paper["language"], look.has_official_fonts), paper)
    return fill_guarded(look.template, paper, office_limits())
