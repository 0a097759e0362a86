"""Setting a chapter's formula in lines, so that a slide can reveal them one at a time."""

import re

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|.", re.S)
_OPENS, _CLOSES = {"{", "(", "[", r"\{", r"\begin"}, {"}", ")", "]", r"\}", r"\end"}
_RELATIONS = {"=", r"\le", r"\ge"}
#: A formula that is set already, or that is more than one chain, as "a = 0 ⟹ b = 0" is.
_KEEP_WHOLE = re.compile(r"\\(tag|begin|quad|iff|implies|\w*arrow)\b")
_WORDS_BETWEEN = re.compile(r"\\qquad\s*(\\text\{[^}]*\})\s*\\qquad")


def as_lines(tex: str) -> str:
    """Equations that stand side by side get a line each, and so does each link of a chain."""
    if _KEEP_WHOLE.search(tex):
        return tex
    beside = _cut(_WORDS_BETWEEN.sub(r"\\qquad \1\\quad", tex), {r"\qquad"})
    chains = [_cut(each.removeprefix(r"\qquad"), _RELATIONS) for each in beside]
    if any(len(chain) < 2 for chain in chains):
        return tex
    if len(chains) > 1:
        rows = [f"{left}&{''.join(links)}" for left, *links in chains]
    else:
        left, first, *links = chains[0]
        rows = [f"{left}&{first}", *(f"&{link}" for link in links)]
    lines = r" \\ ".join(row.strip() for row in rows)
    return rf"\begin{{aligned}}{lines}\end{{aligned}}" if len(rows) > 1 else tex


def _cut(tex: str, marks: set[str]) -> list[str]:
    """Cut before each of these marks that is inside no bracket."""
    pieces, depth = [""], 0
    for token in _TOKEN.findall(tex):
        depth += (token in _OPENS) - (token in _CLOSES)
        if depth == 0 and token in marks:
            pieces.append("")
        pieces[-1] += token
    return pieces
