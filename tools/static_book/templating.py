"""The Jinja templates in ``templates/``."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from .markup import as_html

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["inline"] = lambda text: Markup(as_html(text))


def fill(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def part(name: str, *arguments: Any) -> str:
    """What a macro of ``chapter_parts.html`` makes."""
    return str(getattr(_TEMPLATES.get_template("chapter_parts.html").module, name)(*arguments))
