"""Deciding whether a name such as doe_4711_98765_hw1.ipynb comes from Canvas.

Canvas writes the student's name, their user number and the file's number. A student whose ID is
cs_2027_10001 names their file in the same pattern, so the name alone does not settle the question.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from enum import Enum, auto

from .filenames import FileName, Source

#: This many files in one folder show how a class names its files.
MIN_FILES = 3


class Reading(Enum):
    CANVAS = auto()
    WHOLE_ID = auto()
    UNKNOWN = auto()


def reading_of(name: FileName, sheets: Sequence[FileName], roster: Collection[str]) -> Reading:
    """Return how to read a name that fits Canvas's pattern.

    ``sheets`` are the names of all files that can be marked, and ``roster`` is in lower case.
    """
    if name.verbatim.casefold() in roster:
        return Reading.WHOLE_ID
    matching = [each for each in sheets if each.source is Source.CANVAS]
    is_late = any(each.is_late and each.account == name.account for each in [name, *matching])
    if is_late or name.account.casefold() in roster:
        return Reading.CANVAS
    beside = [each for each in matching if each.location == name.location]
    accounts = defaultdict(set)
    for each in beside:
        accounts[_user_number(each)].add(each.account)
    files = Counter(map(_user_number, beside))
    # In the download of a class, each user number has its own name.
    students = {min(found).rpartition("_")[0] for found in accounts.values() if len(found) == 1}
    is_class = len(students) >= MIN_FILES and 2 * len(students) >= len(beside)
    # A number that many files share is a year or a course, and not one student's user number.
    if files[_user_number(name)] >= MIN_FILES:
        return Reading.UNKNOWN if is_class else Reading.WHOLE_ID
    is_own_number = accounts[_user_number(name)] <= {name.account}
    return Reading.CANVAS if is_class and is_own_number else Reading.UNKNOWN


def _user_number(name: FileName) -> str:
    return name.account.rpartition("_")[2]
