"""Reading a Calc sheet.

The accessibility bus has no number formats, errors or used area, and takes minutes for a large
sheet. So the cells are selected for a moment, and read as the display's primary selection.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager

from runner.base.clock import Deadline
from runner.base.errors import Failed
from runner.drivers.desktop.actionability import InputPreparer
from runner.drivers.desktop.app_process import fair
from runner.drivers.desktop.calc.addresses import parse_range
from runner.drivers.desktop.calc.html_table import SelectedCell, first_cell, selected_cells
from runner.drivers.desktop.calc.sheet_window import in_front
from runner.drivers.driver import NotReady, Unsupported
from runner.ui.elements import Element
from runner.ui.targets import quote

_NOT_SELECTABLE = "Calc does not let these cells be selected, which is how they are read"
_UNPROTECT = "press Escape if a chart is selected; in a protected sheet, allow selecting cells"


def read_cell(preparer: InputPreparer, cell: Element, deadline: Deadline) -> str:
    state = preparer.process.ask("cell_state", deadline, handle=cell.handle)
    text: str = state["text"]
    is_text = not state["number"] and not state["formula"] and not may_be_zero(text)
    if is_text:
        return text
    described = describe_cell(preparer, cell, deadline)
    if not math.isclose(described.number or 0, state["number"], rel_tol=1e-12):
        raise NotReady(f"{cell} changed while it was read")
    return described.content


def may_be_zero(text: str) -> bool:
    """The bus gives a text the value 0, as it does a zero, FALSE or midnight."""
    return bool(re.fullmatch(r"[-\d.,:/% ]*0[-\d.,:/% ]*([AP]M)?|[A-Z]+", text))


def describe_cell(preparer: InputPreparer, cell: Element, deadline: Deadline) -> SelectedCell:
    with _selected(preparer, cell.handle, "", deadline) as count:
        found = first_cell(_html(preparer, deadline)) if count else None
    if found is None:
        raise Unsupported(_NOT_SELECTABLE, _UNPROTECT)
    return found


def read_sheet(
    preparer: InputPreparer, sheet: str, area: str, deadline: Deadline
) -> list[list[str]]:
    """The range `area`, or with none the used part. Empty rows stay, except at the end."""
    corners = parse_range(area.strip().upper().replace("$", ""))
    if area and (not corners or corners[0] == corners[1]):
        raise Unsupported(f"{quote(area)} is no range of cells", "write it as in range: A1:D20")
    place = "{}:{}".format(*corners) if corners else ""
    with _selected(preparer, sheet, place, deadline) as count:
        if not count:
            raise Unsupported(_NOT_SELECTABLE, _UNPROTECT)
        if corners:
            rows, columns = (end - start + 1 for start, end in zip(*corners, strict=True))
            if count != rows * columns:
                raise Unsupported(f"{place} cuts through merged cells", "give a wider range")
        html = _html(preparer, deadline)
    table = [[cell.content for cell in row] for row in selected_cells(html)]
    while table and not any(table[-1]):
        table.pop()
    return table if corners else _without_margins(table)


def _without_margins(table: list[list[str]]) -> list[list[str]]:
    """Calc counts cells that only have a colour or a border as used."""
    used = [index for index, column in enumerate(zip(*table, strict=True)) if any(column)]
    top = next((index for index, row in enumerate(table) if any(row)), 0)
    return [row[used[0] : used[-1] + 1] for row in table[top:]]


@contextmanager
def _selected(preparer: InputPreparer, handle: str, area: str, deadline: Deadline) -> Iterator[int]:
    """Gives the number of selected cells, and puts the cursor and the selection back."""
    process = preparer.process
    with in_front(preparer, handle, deadline):
        reply = process.ask("select_cells", deadline, handle=handle, area=area)
        try:
            yield reply["count"]
        finally:
            is_restored = process.ask("restore_selection", deadline, **reply["before"])
    if not is_restored:
        raise Failed(
            "reading the sheet has ended its selection of several ranges",
            "read first, and select afterwards",
        )


def _html(preparer: InputPreparer, deadline: Deadline) -> str:
    window = preparer.current(deadline)
    preparer.settle(window, deadline)
    # Calc offers a selection only once it is idle, which may be after it has answered.
    for _ in preparer.process.looks(deadline, math.inf):
        data = preparer.x.clipboard.selected("text/html", window.id, fair(deadline))
        if data is not None:
            return data.decode()
    raise Unsupported(_NOT_SELECTABLE, _UNPROTECT)
