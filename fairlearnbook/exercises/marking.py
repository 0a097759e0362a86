"""The two kinds of self-check, and how an answer is marked against them."""

import dis
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field
from numbers import Number
from types import CodeType
from typing import Any

import numpy as np

from ..core.checks import Array
from ..core.subspaces import signs
from .answers import as_array, is_blank, is_complex, real_numbers

BLANK = "… Not attempted yet. Replace the three dots with your answer, and run the cell again."
NAN_CAUSES = (
    "The usual causes are 0/0, the square root or logarithm of a negative number, and arccos or "
    "arcsin of a number outside [−1, 1]."
)
COMPLEX_CAUSES = (
    "The usual causes are the square root of a negative number, and the eigenvalues of a matrix "
    "that is not symmetric."
)
CORRECT, NOT_YET = "✓ Correct.", "✗ Not yet."
TRIALS = 40
#: A result within this share of the right one lacks only precision.
NEAR = 0.02
IN_DEGREES = "✗ That looks like degrees. Give the answer in radians: np.radians converts it."
IN_RADIANS = "✗ That looks like radians. Give the answer in degrees: np.degrees converts it."
#: A key does not say whether its answer is an angle. So a number is taken for one in degrees only
#: if it agrees to one decimal, which an unrelated wrong answer rarely does.
DEGREES_TOLERANCE = 0.06


def direction(v: Array) -> Array:
    """The ``form`` of an answer that may have any length and either sign."""
    return v / np.linalg.norm(v) * signs(v.reshape(-1, 1))


@dataclass(frozen=True)
class Value:
    """The key to an exercise whose answer is a number, or a few.

    Parameters
    ----------
    right : number or list of numbers
        The right answer.
    hint : str
        The reply to a wrong answer that is not among the ``mistakes``.
    mistakes : dict
        Maps a reply to the wrong answer that earns it.
    tol : float
        How far each number may be from the right one. The default allows for two decimals.
    share : bool
        Whether the answer may also be given in per cent.

    Examples
    --------
    >>> key = Value(0.5, "Draw the triangle.", {"That is the sine.": 0.866})
    >>> print(key.mark(0.87))
    ✗ That is the sine.
    """

    right: Any
    hint: str = ""
    mistakes: dict[str, Any] = field(default_factory=dict)
    tol: float = 0.006
    share: bool = False

    def __post_init__(self) -> None:
        right = real_numbers(self.right)
        if right is None or right.ndim > 1 or not (right.size and np.isfinite(right).all()):
            raise ValueError(f"right must be a number or a list of numbers, not {self.right!r}.")
        if not self.tol > 0:
            raise ValueError(f"tol must be above 0, not {self.tol!r}. For a count, use 0.1.")
        for hint, wrong in _mistakes(self.mistakes).items():
            if (value := real_numbers(wrong)) is None or value.shape != right.shape:
                raise ValueError(f"The mistake {hint!r} must have as many numbers as right has.")
            if _misfit(value, right, self.tol) <= 1:
                raise ValueError(f"The mistake {hint!r} is within tol={self.tol} of right.")

    def replies(self) -> Iterator[tuple[Any, float, str]]:
        """The answers that have a reply of their own. The one that fits best counts.

        Returns
        -------
        iterator of tuples
            Each answer, with its tolerance and its reply.
        """
        yield self.right, self.tol, CORRECT
        if self.share:
            yield 100 * as_array(self.right), 100 * self.tol, CORRECT
        for hint, wrong in self.mistakes.items():
            yield wrong, self.tol, f"✗ {hint}"
        if not self.share:
            yield from self._wrong_units()

    def _wrong_units(self) -> Iterator[tuple[Array, float, str]]:
        """The replies to the right answer in the other unit of angle, unless that is right too."""
        right = as_array(self.right)
        for wrong, tol, reply in [
            (np.radians(right), float(np.radians(self.tol)), IN_RADIANS),
            (np.degrees(right), min(float(np.degrees(self.tol)), DEGREES_TOLERANCE), IN_DEGREES),
        ]:
            if _misfit(wrong, right, tol + self.tol) > 1:
                yield wrong, tol, reply

    def mark(self, answer: Any) -> str:
        """Mark an answer, as ``check`` does.

        Parameters
        ----------
        answer : number or list of numbers
            What the learner gave.

        Returns
        -------
        str
            The reply. It begins with ✓ just when the answer is right.
        """
        if reply := unfit(answer, as_array(self.right).size):
            return reply
        value = as_array(real_numbers(answer))
        known, tol, reply = min(self.replies(), key=lambda each: _misfit(value, *each[:2]))
        return reply if _misfit(value, known, tol) <= 1 else f"{NOT_YET} {self.hint}".strip()


@dataclass(frozen=True)
class Code:
    """The key to an exercise whose answer is a function, which is tried on 40 random inputs.

    Parameters
    ----------
    inputs : function
        Takes a numpy random generator, and returns the arguments of one call, as a tuple. It
        should vary all that the exercise leaves open, sizes included.
    right : function
        A right answer. It returns a number, or one array of numbers.
    hint : str
        The reply to a wrong answer that is not among the ``mistakes``.
    mistakes : dict
        Maps a reply to the wrong function that earns it.
    also : tuple of functions
        Other right answers, whose results differ from that of ``right``.
    form : function
        Takes out of a result what should not count, as ``numpy.sort`` takes out its order.
    rtol : float
        The relative tolerance, as in ``numpy.allclose``.
    atol : float
        The absolute tolerance.
    seed : int
        Chooses the inputs, so that an answer gets the same verdict on every run.

    Examples
    --------
    >>> key = Code(lambda rng: (rng.normal(size=3),), np.linalg.norm)
    >>> print(key.mark(lambda v: np.sqrt(v @ v)))
    ✓ Correct on 40 random inputs.
    """

    inputs: Callable[[np.random.Generator], tuple[Any, ...]]
    right: Callable[..., Any]
    hint: str = ""
    mistakes: dict[str, Callable[..., Any]] = field(default_factory=dict)
    also: tuple[Callable[..., Any], ...] = ()
    form: Callable[[Array], Array] = field(default=np.asarray)
    rtol: float = 1e-7
    atol: float = 1e-9
    seed: int = 0

    def __post_init__(self) -> None:
        functions = [self.inputs, self.right, *_mistakes(self.mistakes).values(), *self.also]
        if not all(map(callable, functions)):
            raise ValueError("inputs, right and each mistake must be functions, with no brackets.")

    def trials(self) -> list[tuple[Any, ...]]:
        """The inputs that an answer must get right.

        Returns
        -------
        list of tuples
            The arguments of each call.
        """
        rng = np.random.default_rng(self.seed)
        trials = [self.inputs(rng) for _ in range(TRIALS)]
        if not isinstance(trials[0], tuple):
            raise ValueError("inputs must return a tuple of arguments. For one, return (x,).")
        return trials

    def mark(self, answer: Any) -> str:
        """Mark an answer, as ``check`` does.

        Parameters
        ----------
        answer : function
            What the learner gave.

        Returns
        -------
        str
            The reply. It begins with ✓ just when the answer is right.
        """
        if is_blank(answer):
            return BLANK
        if not callable(answer):
            return "✗ Pass the function itself, with no brackets after its name."
        trials = self.trials()
        try:
            results = _run(answer, trials)
        except Exception as error:  # whatever the learner's code raises becomes a hint
            if "ellipsis" in str(error):
                return BLANK
            advice = _about_outside_values(answer) or self.hint
            return f"✗ Your function raised {type(error).__name__}: {error}\n  {advice}"
        if any(result is ... for result in results):
            return BLANK
        if any(result is None for result in results):
            return "✗ Your function returned nothing. Does it end with a return statement?"
        if any(map(is_complex, results)):
            return f"✗ Your function returned a complex number, not a real one. {COMPLEX_CAUSES}"
        reply = self._judge(trials, [real_numbers(result) for result in results]).strip()
        return reply if reply[0] == "✓" else f"{reply} {_about_outside_values(answer)}".strip()

    def _judge(self, trials: list[tuple[Any, ...]], results: list[Array | None]) -> str:
        values = [value for value in results if value is not None]
        if len(values) < len(results):
            return "✗ Your function should return a number, or one array of numbers."

        def acts_like(function: Callable[..., Any]) -> bool:
            return all(map(self._same, values, map(np.squeeze, _run(function, trials))))

        if any(map(acts_like, (self.right, *self.also))):
            return f"✓ Correct on {TRIALS} random inputs."
        for hint, mistake in self.mistakes.items():
            if acts_like(mistake):
                return f"✗ {hint}"
        if count_nan := sum(np.isnan(value).any() for value in values):
            found = f"NaN (not a number) on {count_nan} of the {TRIALS} inputs"
            return f"✗ Your function returned {found}. {NAN_CAUSES}"
        expected = [np.squeeze(result) for result in _run(self.right, trials)]
        for value, wanted in zip(values, expected, strict=True):
            if value.shape != wanted.shape:
                shapes = f"shape {value.shape} where {wanted.shape} is needed"
                return f"✗ The result has {shapes}. {self.hint}"
        if all(map(self._near, values, expected)):
            return "✗ Close on every input, but not exact. Is something rounded, or searched for?"
        for convert, reply in [(np.radians, IN_DEGREES), (np.degrees, IN_RADIANS)]:
            if all(map(self._near, map(convert, values), expected)):
                return reply
        wrong = TRIALS - sum(map(self._same, values, expected))
        count = f" It is wrong on {wrong} of the {TRIALS} inputs." if wrong < TRIALS else ""
        return f"{NOT_YET}{count} {self.hint}"

    def _near(self, a: Array, b: Array) -> bool:
        with np.errstate(all="ignore"):
            return bool(
                np.abs(self.form(a) - self.form(b)).max() <= NEAR * np.abs(self.form(b)).max()
            )

    def _same(self, a: Array, b: Array) -> bool:
        with np.errstate(all="ignore"):
            return a.shape == b.shape and np.allclose(
                self.form(a), self.form(b), self.rtol, self.atol, equal_nan=True
            )


def unfit(answer: Any, size: int | None) -> str:
    """The reply to an answer that is not ``size`` real numbers, or "" if it is.

    If ``size`` is None, a function or any array of real numbers is accepted.
    """
    if is_blank(answer):
        return BLANK
    if size is None and callable(answer):
        return ""
    if is_complex(answer):
        return f"✗ Your answer is complex, and the right one is real. {COMPLEX_CAUSES}"
    value = real_numbers(answer)
    if value is None or (size is not None and value.shape != as_array(np.zeros(size)).shape):
        return f"✗ The answer should be {_describe(size)}.{_about_commas(answer, size)}"
    if np.isnan(value).any():
        return f"✗ Your answer contains NaN (not a number). {NAN_CAUSES}"
    return ""


def _about_commas(answer: Any, size: int | None) -> str:
    """Return advice if an answer may have a decimal comma: Python reads 0,25 as (0, 25)."""
    is_integers = isinstance(answer, tuple | list) and all(type(n) is int for n in answer)
    if not (is_integers and size and size < len(answer) <= 2 * size):
        return ""
    return (
        f" Yours has {len(answer)} numbers, because a comma separates numbers in Python. "
        "Write decimals with a point."
    )


def _describe(size: int | None) -> str:
    if size is None:
        return "made of numbers"
    return f"a list of {size} numbers" if size > 1 else "a number"


def _about_outside_values(function: Any) -> str:
    """A function that reads a chapter's own numbers is tied to that chapter's example."""
    codes, names = [getattr(function, "__code__", None)], set()
    for code in codes:
        if isinstance(code, CodeType):
            codes += code.co_consts  # among them are its inner functions
            names |= {i.argval for i in dis.get_instructions(code) if i.opname == "LOAD_GLOBAL"}
    used = sorted(n for n in names if isinstance(function.__globals__.get(n), Number | np.ndarray))
    advice = "The inputs vary, and so do their sizes: take all that you need from the arguments."
    return f"It uses {' and '.join(used)}, set outside the function. {advice}" if used else ""


def _misfit(value: Array, known: Any, tol: float) -> float:
    return float(np.abs(value - as_array(known)).max() / tol)


def _mistakes(mistakes: Any) -> dict[str, Any]:
    if not isinstance(mistakes, dict) or not all(isinstance(hint, str) for hint in mistakes):
        raise ValueError("mistakes must map each reply, as text, to the answer that earns it.")
    return mistakes


def _run(function: Callable[..., Any], trials: list[tuple[Any, ...]]) -> list[Any]:
    with np.errstate(all="ignore"):
        return [function(*deepcopy(arguments)) for arguments in trials]
