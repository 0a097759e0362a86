"""Messages and numbers for a reader of the form or the report, who sees no Python."""

import re

import numpy as np

#: What the library calls a thing, as a pattern, and what the form calls it. The first match wins.
IN_THE_FORM = {
    r"Pass decimal='\.' or decimal=',' to read_table": "Choose the “Decimal mark”",
    r"pass missing= a list": "give “Missing values” a list",
    r"pass encoding= the right one": "choose its “Encoding”",
    r"pass sheet= its name": "choose its “Sheet”",
    r"; or, with memory to spare, pass a larger max_megabytes to read_table": "",
    r"protected is empty": "“Protected” is empty",
    r"combine=True": "“Protect combinations”",
    r"use small_groups='keep'": "keep the “Small groups”",
    r"small_groups=": "“Small groups”",
    r"fewest=": "“Small is below”",
    r"categories=": "“Categories”",
    r"quantities=": "“Quantities”",
    r"decimal=": "“Decimal mark”",
    r"missing=": "“Missing values”",
    r"random_state": "“Seed”",
    r"sensitive_features column": "the protected column",
    r"equalise='decisions'": "the method “equal decisions”",
    r"equalise='scores'": "the method “equal scores”",
    r"FairRidge(?:Classifier|Regressor)": "the method “equal scores”",
    r"criterion='statistical_parity'": "the criterion “statistical parity”",
    r"criterion='equal_opportunity'": "the criterion “equal opportunity”",
    r"criterion='equalized_odds'": "the criterion “equalized odds”",
    r'constraint="within"': "the constraint “within”",
    r"Compare with epsilon=0": "Compare with the unconstrained model",
    r"Say whose row each is with person=, or keep": "Keep",
    r"epsilon=": "ε = ",
    r"\bX\b": "the rest of the table",
    r"\by =": "target =",
    r"\by\b": "the target",
}
# The reader's own words stand in quotation marks, and stay as they are.
_QUOTED = r"""(?<![\w=])(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_ANY = re.compile("|".join([*(f"({pattern})" for pattern in IN_THE_FORM), _QUOTED]))


def for_the_form(message: str) -> str:
    """The message with the form's fields in place of Python's arguments."""

    def reword(found: re.Match[str]) -> str:
        if found.lastindex is None:
            return found[0]
        words = list(IN_THE_FORM.values())[found.lastindex - 1]
        starts_a_sentence = re.search(r"(^|[.\n] ?)$", message[: found.start()])
        return words[:1].upper() + words[1:] if starts_a_sentence else words

    return _ANY.sub(reword, message)


def shown(number: float, signed: bool = False, like: float | None = None) -> str:
    """Three decimals for a rate, and about as many digits for an amount of any size.

    Numbers that are compared share their decimals, if each is shown ``like`` the largest.
    """
    if np.isnan(number):
        return "–"
    size, sign = abs(number if like is None else like), "+" * signed
    if size >= 1e9 or 0 < size < 1e-6:
        return f"{number:{sign}.2e}".replace("-", "−")
    digits = int(np.floor(np.log10(size))) if size else 0
    decimals = 3 if 0.01 <= size < 1 or not size else max(2 - digits, 0)
    return f"{number:{sign}z,.{decimals}f}".replace("-", "−")
