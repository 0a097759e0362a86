"""Fairness as geometry: the verified code behind the book's notebooks.

The mathematics is in ``core``: start at ``core/proposition.py`` and ``core/theorem.py``.
``__init__.pyi`` lists the public names, here and in each subpackage that has one.
"""

from ._lazy import exports

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = exports(__name__, __file__)
