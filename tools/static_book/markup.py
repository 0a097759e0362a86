"""Markdown as HTML for MathJax. Each formula goes in a span of the class "math"."""

from html import escape

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

_MARKDOWN = MarkdownIt().enable("table")
_MARKDOWN.use(dollarmath_plugin, renderer=lambda tex, _: rf"\({escape(tex)}\)")


def as_html(text: str) -> str:
    """For text that stays inside a line."""
    return str(_MARKDOWN.renderInline(text))


def as_block(text: str) -> str:
    """For a paragraph, a list or a table."""
    return str(_MARKDOWN.render(text))
