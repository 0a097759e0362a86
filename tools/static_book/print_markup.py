"""The book's Markdown as HTML for print, with links that stay inside the one document."""

import re

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight  # type: ignore[import-untyped]
from pygments.formatters import HtmlFormatter  # type: ignore[import-untyped]
from pygments.lexers import get_lexer_by_name  # type: ignore[import-untyped]

_LINK = re.compile(r'<a href="(?!https?:|#)([^"]*)">(.*?)</a>', re.S)
_NOTEBOOK = re.compile(r"(?:\.\./notebooks/)?([^_/]+)_\w+\.ipynb(?:#.*)?")
_IN_A_SENTENCE = re.compile(r'\(?<span class="math inline">[^<]*</span>[.,;:?!)”]*')
CODE_STYLE = HtmlFormatter(style="xcode").get_style_defs("pre.code")


def code_html(code: str, language: str = "python") -> str:
    lexer = get_lexer_by_name(language or "text")
    return f'<pre class="code">{highlight(code, lexer, HtmlFormatter(nowrap=True))}</pre>\n'


def markdown_html(text: str) -> str:
    """Each formula is left as TeX, in an element of the class "math".

    A link to a notebook leads to its chapter, and one to any other file becomes plain words.
    """
    html = _LINK.sub(_relink, _MARKDOWN.render(text))
    return _IN_A_SENTENCE.sub(r'<span class="unbroken">\g<0></span>', html)


def _relink(link: re.Match[str]) -> str:
    notebook = _NOTEBOOK.fullmatch(link[1])
    return f'<a href="#chapter-{notebook[1]}">{link[2]}</a>' if notebook else link[2]


_OPTIONS = {"typographer": True, "highlight": lambda code, language, _: code_html(code, language)}
_MARKDOWN = MarkdownIt(options_update=_OPTIONS).enable(["table", "smartquotes"])
_MARKDOWN.use(dollarmath_plugin, double_inline=True)
