"""Refusing to release an exercise whose text gives away its answer."""

from .search import check_handout, check_section

__all__ = ["check_handout", "check_section"]
