"""What an error, a warning or a note says: a cause, and its remedies, as data.

A cause names no argument, so it suits any reader. A remedy says which argument it sets, so the form
can name its own field for that, or leave the remedy out if it has none.
"""

from collections.abc import Iterable
from typing import NamedTuple, Self


class Remedy(NamedTuple):
    """A clause that says what to do. Its {} stands for the ``argument``, with any ``value``."""

    clause: str
    argument: str
    value: object = None

    def __str__(self) -> str:
        value = "" if self.value is None else repr(self.value)
        return self.clause.format(f"{self.argument}={value}")


class Message(str):
    """It is the text for a Python reader. A remedy that sets no argument is a plain clause."""

    cause: str
    remedies: tuple[Remedy | str, ...]

    def __new__(cls, cause: str, *remedies: Remedy | str) -> Self:
        message = super().__new__(cls, worded(cause, map(str, remedies)))
        message.cause, message.remedies = cause, remedies
        return message

    @classmethod
    def of(cls, said: object, lead: str = "") -> Self:
        """What an error, a warning or a text says, after these words."""
        text = said.args[0] if isinstance(said, Exception) and len(said.args) == 1 else said
        found = text if isinstance(text, Message) else Message(str(text))
        return cls(f"{lead} {found.cause}".lstrip(), *found.remedies)


def worded(cause: str, clauses: Iterable[str]) -> str:
    advice = ", or ".join(clauses)
    return f"{cause} {advice[0].upper()}{advice[1:]}." if advice else cause
