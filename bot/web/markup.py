"""HTML from templates that escape all they are given, and the Gradio component that shows it."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

import gradio as gr
from jinja2 import Environment, PackageLoader, StrictUndefined

from bot.rendering import lines
from bot.rendering.sheets import file_name
from bot.rendering.sources import Sources, inert, one_line
from bot.replies import Reading, counted
from bot.sessions.database import in_utc
from search.text.sentences import sentences

# Outside Gradio's queue, a reply goes back on its own request. In it, anyone who knew the session's hash could read it.
DIRECT: dict[str, Any] = {"queue": False, "api_visibility": "private", "show_progress": "hidden"}

TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(template: str, macro: str, *arguments: object) -> str:
    """Gradio takes a value for a template of its own, so what means something there is spelled as entities."""
    html = str(getattr(TEMPLATES.get_template(f"{template}.html").module, macro)(*arguments))
    return inert(html).replace("{", "&#123;").replace("`", "&#96;").replace("\\", "&#92;").replace("@", "&#64;")


def panel(name: str) -> gr.HTML:
    """Submitting any form in it raises its `submit` event, with the form's fields."""
    script = files(__package__).joinpath("assets/panel.js").read_text(encoding="utf-8")
    return gr.HTML("", elem_id=name, js_on_load=script, apply_default_css=False)


def fields(event: gr.EventData) -> dict[str, str]:
    """A field that is given several times has its values joined by spaces."""
    return {str(name): inert(str(value)) for name, value in dict(event._data or {}).items()}


def stretches(reply: Reading, sources: Sources) -> Iterator[tuple[bool, list[lines.Span]]]:
    """A page's text before, of and after the sentence that it was opened for, each marked with whether it is that."""
    text = sources.verbatim(reply.page) or sources.quote(reply.page)
    start = end = 0
    if reply.at is not None and 0 <= reply.at - reply.page.start < len(text):
        start, end, _ = next(sentences(text, reply.at - reply.page.start), (0, 0, False))
    for cited, part in ((False, text[:start]), (True, text[start:end]), (False, text[end:])):
        if part:
            yield cited, lines.highlighted(part, reply.terms)


TEMPLATES.globals |= {
    "lines": lines,
    "one_line": one_line,
    "counted": counted,
    "stretches": stretches,
    "file_name": file_name,
    "in_utc": in_utc,
}
