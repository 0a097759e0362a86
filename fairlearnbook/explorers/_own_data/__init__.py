"""The form of chapter 11: from the reader's file to a model, its findings and a report."""

from .form import own_data

__all__ = ["own_data"]
