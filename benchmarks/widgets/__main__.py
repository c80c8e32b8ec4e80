"""`python -m benchmarks.widgets [WORD ...]`: tasks done right, refused and done wrong."""

import argparse
import shutil
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.widgets.task import Attempt, Task, Verdict
from benchmarks.widgets.tasks import TASKS
from benchmarks.widgets.trial import Applications, with_playwright, with_recipe
from runner.base.text import shorten
from runner.session.hosts import DriverHosts

GOAL = 0.95
KINDS = ("fields", "select", "table")


def score(who: str, tasks: list[Task], attempt: Callable[[Task], Attempt]) -> Counter[Verdict]:
    verdicts = {}
    for task in tasks:
        made = attempt(task)
        verdict = verdicts[task.name] = task.judge(made)
        print(f"{verdict:8}{task.name}", flush=True)
        if made.error and (task.stops or verdict != Verdict.RIGHT):
            print(f"          stopped: {shorten(made.error, 400)}")
        if verdict == Verdict.WRONG:
            print(f"          wanted:  {shorten(str(task.stops or task.saves or task.reads), 400)}")
            print(f"          got:     {shorten(str(made.saved or made.read), 400)}")
    groups = {
        task.library: [each for each in tasks if each.library == task.library] for task in tasks
    }
    groups |= {"must stop": [task for task in tasks if task.stops], "all": tasks}
    print(f"\n{who:14}{'tasks':>8}" + "".join(f"{verdict:>8}" for verdict in Verdict))
    for name, group in groups.items():
        counts = Counter(verdicts[task.name] for task in group)
        print(f"{name:14}{len(group):8}" + "".join(f"{counts[verdict]:8}" for verdict in Verdict))
    return Counter(verdicts.values())


def is_chosen(task: Task, words: list[str]) -> bool:
    kinds = [word for word in words if word in KINDS]
    names = tuple(f"{word}/" for word in words if word not in KINDS)
    return task.kind in (kinds or KINDS) and f"{task.name}/".startswith(names or "")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.widgets", description=__doc__)
    parser.add_argument(
        "words",
        nargs="*",
        metavar="WORD",
        help="a kind (fields, select, table), LIBRARY, LIBRARY/SCREEN or a task",
    )
    parser.add_argument("--playwright", action="store_true", help="score the Playwright lines")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep recipes and evidence")
    parser.add_argument("--serve", action="store_true", help="only serve the tasks' screens")
    arguments = parser.parse_args()
    tasks = [task for task in TASKS if is_chosen(task, arguments.words)]
    if not tasks:
        parser.error(f"no task matches {' '.join(arguments.words)}")
    with Applications() as apps:
        if arguments.serve:
            for library, screen in dict.fromkeys((task.library, task.screen) for task in tasks):
                print(apps.open(library, screen)[0], flush=True)
            input("Press Enter to stop. ")
            return 0
        if arguments.playwright:
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                score("Playwright", tasks, lambda task: with_playwright(task, apps, browser))
            return 0
        with DriverHosts() as hosts, TemporaryDirectory() as scratch:
            folder = arguments.keep or Path(scratch)
            counts = score(
                "Recipe Runner",
                tasks,
                lambda task: with_recipe(task, apps, hosts, folder / task.name),
            )
    return 0 if not counts[Verdict.WRONG] and counts[Verdict.RIGHT] >= GOAL * len(tasks) else 1


raise SystemExit(main())
