"""Recording why a mark needs the teacher's review, and describing errors in plain words."""

from html import escape

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .restoring import NOTES

#: The key under which marked notebooks have stored the reason since version 0.2.
_REASON = "doubt"
_IS_NOTE = "review_note"
#: The errors by which nbclient reports that a cell did not finish, with what happened to the cell.
UNFINISHED = {
    "CellTimeoutError": "ran for longer than the time limit, and was interrupted",
    "DeadKernelError": "made Python exit, so the sheet was run again without it",
}


def set_reason(cell: NotebookNode, reason: str) -> None:
    cell.metadata[NOTES][_REASON] = reason


def stored_reason(cell: NotebookNode) -> str:
    return str(cell.metadata.get(NOTES, {}).get(_REASON, ""))


def reason_in(cell: NotebookNode) -> str:
    """Return why this cell's mark needs review, as a sentence, or "" if it does not."""
    reason = stored_reason(cell)
    return reason and sentence(reason[0].upper() + reason[1:])


def sentence(words: str) -> str:
    """Return the words with a full stop, unless they already end a sentence."""
    return words if words.endswith((".", "?", "!")) else f"{words}."


def note_for_teacher(reason: str) -> NotebookNode:
    """Return a cell that shows the reason in Formgrader.

    It is a paragraph, because Formgrader cuts off a long line of output or a long comment.
    """
    html = (
        '<div class="alert alert-warning tex2jax_ignore" style="overflow-wrap: anywhere">'
        f"<strong>Please review the mark below.</strong> {escape(reason)}</div>"
    )
    return new_markdown_cell(html, metadata={NOTES: {_IS_NOTE: True}})


def is_note_for_teacher(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get(NOTES, {}).get(_IS_NOTE))
