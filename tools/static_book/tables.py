"""A stored DataFrame on the site. On a phone a wide one is cut into parts, to hide no column."""

from collections.abc import Iterator
from copy import copy

from bs4 import BeautifulSoup, Tag

#: How many characters fit across a phone, and how many of them a column's margins take.
PHONE, MARGINS = 46, 1.5
#: A row's name may be broken anywhere beyond this many characters.
NAME = 20


def table_html(html: str) -> str:
    (table,) = BeautifulSoup(html, "html.parser").select("table")
    table.attrs = {"class": "dataframe"}
    parts = [_only(table, columns) for columns in _groups(table)]
    if len(parts) == 1:
        return str(table)
    return f'<div class="whole">{table}</div><div class="in-parts">{"".join(map(str, parts))}</div>'


def _groups(table: Tag) -> Iterator[range]:
    """The columns of each part, which are as equal in number as they can be."""
    rows = [row.select("th, td") for row in _one_to_a_column(table).select("tr")]
    count = len(table.select("tbody tr:first-child td"))
    widths = [
        MARGINS + max(_longest_word(row[-k]) for row in rows if len(row) >= k)
        for k in range(len(rows[0]), 0, -1)
    ]
    room = PHONE - sum(min(width, NAME + MARGINS) for width in widths[:-count])
    for parts in range(1, count + 1):
        groups = [range(count * i // parts, count * (i + 1) // parts) for i in range(parts)]
        if all(sum(widths[i - count] for i in group) <= room for group in groups):
            break
    yield from groups


def _longest_word(cell: Tag) -> int:
    return max(map(len, cell.get_text().split()), default=0)


def _one_to_a_column(table: Tag) -> Tag:
    """A copy in which a heading over several columns stands over each."""
    table = copy(table)
    for heading in table.select("[colspan]"):
        more = int(str(heading.attrs.pop("colspan"))) - 1
        heading.insert_after(*(copy(heading) for _ in range(more)))
    return table


def _only(table: Tag, columns: range) -> Tag:
    """A copy with the rows' names, and these columns."""
    part, count = _one_to_a_column(table), len(table.select("tbody tr:first-child td"))
    for row in part.select("tr"):
        for i, cell in enumerate(row.select("th, td")[-count:]):
            if i not in columns:
                cell.decompose()
    return part
