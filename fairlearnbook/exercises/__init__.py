"""Checks for the exercises and for each step of a proof, and the library's code to compare."""

from .checking import check, grade
from .marking import Code, Value
from .source import source_of
from .steps import confirm, confirm_mean

__all__ = ["Code", "Value", "check", "confirm", "confirm_mean", "grade", "source_of"]
