"""Homework sheets for nbgrader: setting them, a student's own check, and marking them."""

from .._lazy import exports

__getattr__, __dir__, __all__ = exports(__name__, __file__)
