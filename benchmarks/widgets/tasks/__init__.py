"""The tasks, in one module for each library."""

from benchmarks.widgets.tasks import (
    ag_grid,
    antd,
    django,
    mantine,
    mui,
    primereact,
    react_select,
    select2,
)

TASKS = [
    task
    for module in (django, mui, antd, ag_grid, react_select, select2, mantine, primereact)
    for task in module.TASKS
]
