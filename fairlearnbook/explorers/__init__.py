"""The book's live pictures. Each function returns an explorer that owns its own state."""

from .._lazy import exports

__getattr__, __dir__, __all__ = exports(__name__, __file__)
