"""Finding the numbers in a comment, a sentence or an expression, without running any of it."""

import ast
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

_NUMBER = r"[-−]?(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
_NUMBER_OR_FRACTION = re.compile(rf"(?<![\w.])({_NUMBER})(?: ?/ ?([1-9]\d*)(?![\d.]\d))?")
#: Numbers that label something or state a precision, as in "Step 1" and "to 2 decimals".
_NOT_A_VALUE = re.compile(
    r"\b(?:chapter|equation|exercise|figure|hint|part|problem|section|step|theorem|within)"
    r" \(?[\d.]+|\d+ (?:decimal|digit|line|mark|point|significant)|^\W*\d+[.)] (?=\D)",
    flags=re.I,
)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
}
_FUNCTIONS = "sqrt exp log sin cos tan arcsin arccos arctan acos asin atan degrees radians array"


def numbers_in(words: str) -> list[float]:
    """Return the numbers in a text, in order. A fraction such as 1/2 is one number."""
    found = _NUMBER_OR_FRACTION.findall(_NOT_A_VALUE.sub(" ", words))
    return [float(top.replace("−", "-")) / float(bottom or 1) for top, bottom in found]


def final_formula(words: str) -> Any:
    """Return the value of the arithmetic with which a text ends, or None if there is none."""
    parts = _NOT_A_VALUE.sub(" ", words).rstrip(". ").split()
    for start in range(len(parts)):
        try:
            value = constant_value(ast.parse(" ".join(parts[start:]), mode="eval").body)
        except SyntaxError:
            continue
        if value is not None:
            return value
    return None


def constant_value(expression: ast.expr) -> Any:
    """Return the value of arithmetic such as np.sqrt(3) / 2, or None for any other expression."""
    try:
        with np.errstate(all="ignore"):
            return _evaluate(expression)
    except (TypeError, ValueError, OverflowError):
        return None


def _evaluate(expression: ast.expr) -> Any:
    match expression:
        case ast.Constant(int(number) | float(number)) if not isinstance(number, bool):
            return np.float64(number)
        case ast.Name("pi") | ast.Attribute(attr="pi"):
            return np.pi
        case ast.List(items) | ast.Tuple(items):
            return np.array([_evaluate(item) for item in items])
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(operand))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](_evaluate(left), _evaluate(right))
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), [argument]):
            if name in _FUNCTIONS.split():
                return getattr(np, name)(_evaluate(argument))
    raise ValueError("This is not arithmetic on numbers.")
