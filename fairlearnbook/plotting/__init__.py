"""Static figures in the book's style. Most return a picture that shows as a cell's last line."""

from .._lazy import exports

__getattr__, __dir__, __all__ = exports(__name__, __file__)
