"""Writing tables that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Sequence

from sourceprint.core.spelling import printable

Row = dict[str, object]


def csv_of(table: Sequence[Row]) -> bytes:
    """UTF-8 with a byte order mark, which spreadsheets need to read names that are not ASCII."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(table[0])
    writer.writerows([as_cell(value) for value in row.values()] for row in table)
    return text.getvalue().encode("utf-8-sig")


def as_cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if isinstance(value, str):
        text = printable(value)
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
    return round(value, 6) if isinstance(value, float) else value
