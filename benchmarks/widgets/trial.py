"""Attempts a task with a recipe, or with its Playwright line."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from textwrap import dedent, indent
from typing import Any

from playwright.sync_api import Browser, Error, expect

from benchmarks.widgets.django_admin import PASSWORD, USER, DjangoAdmin, django_admin
from benchmarks.widgets.libraries import LibraryPages, library_pages
from benchmarks.widgets.task import Attempt, Task
from runner.base.errors import Status
from runner.engine.options import Options
from runner.session.hosts import DriverHosts
from runner.session.run_file import run_file

SECONDS = 30
# A task that must stop waits this long, from the time that its page is ready.
SECONDS_TO_STOP = 3
_DJANGO_SCREENS = {"add": "books/invoice/add/", "list": "books/invoice/"}
_SIGN_IN = f"""\
- {{act: fill, fields: {{Username: {USER}, Password: {PASSWORD}}}}}
- {{act: click, target: Log in, expect: Log out}}
"""
_DRAWN = "#screen > :not(style)"
_READY = f"- wait_for: {{css: '{_DRAWN}', nth: 1}}\n"
_SAVE = "- {act: click, target: {role: button, name: Save}, expect: {text: {matches: '%s'}}}\n"
_SAVED = "^Saved$|was added successfully"


class Applications(ExitStack):
    """Each starts when a task first needs it."""

    @cached_property
    def pages(self) -> LibraryPages:
        return self.enter_context(library_pages())

    @cached_property
    def django(self) -> DjangoAdmin:
        return self.enter_context(django_admin())

    def open(self, library: str, screen: str) -> tuple[str, Callable[[], list[dict[str, Any]]]]:
        """The address of a fresh screen, and a function that tells what it has saved."""
        if library == "django":
            self.django.reset()
            return self.django.url + _DJANGO_SCREENS[screen], self.django.entered
        url = self.pages.url(library, screen)
        return url, lambda: self.pages.saved(url)


def recipe_for(task: Task, url: str) -> str:
    steps = _SIGN_IN if task.library == "django" else _READY
    steps += f"- timeout: {SECONDS_TO_STOP if task.stops else SECONDS}s\n  steps:\n"
    steps += indent(dedent(task.steps).strip(), "    ") + "\n"
    if task.submits:
        steps += _SAVE % _SAVED
    outputs = "" if task.reads is None else 'outputs: {read: "{{ read }}"}\n'
    return f'version: 1\ntimeout: 30s\napps: {{page: {{url: "{url}"}}}}\nsteps:\n{steps}{outputs}'


def with_recipe(task: Task, apps: Applications, hosts: DriverHosts, folder: Path) -> Attempt:
    """Leaves the recipe and the run's evidence in `folder`."""
    url, saved = apps.open(task.library, task.screen)
    recipe = folder / "recipe.yaml"
    (folder / ".recipe").mkdir(parents=True, exist_ok=True)
    recipe.write_text(recipe_for(task, url), "utf-8")
    result = run_file(recipe, {}, Options(), hosts)
    # Any other ending is no stop that the task could be credited with.
    if result.status not in (Status.PASSED, Status.FAILED, Status.UNCERTAIN):
        raise RuntimeError(f"{task.name} ended as {result.status}: {result.error}")
    return Attempt(result.error and str(result.error), saved(), result.outputs.get("read"))


def with_playwright(task: Task, apps: Applications, browser: Browser) -> Attempt:
    url, saved = apps.open(task.library, task.screen)
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        page.goto(url)
        if task.library == "django":
            page.get_by_label("Username").fill(USER)
            page.get_by_label("Password").fill(PASSWORD)
            page.get_by_role("button", name="Log in").click()
            page.wait_for_url(url)
        else:
            page.locator(_DRAWN).first.wait_for()
        page.set_default_timeout(5000)
        try:
            read = task.playwright(page)
            if task.submits:
                page.get_by_role("button", name="Save", exact=True).click()
                expect(page.get_by_text(re.compile(_SAVED))).to_be_visible()
        except (Error, AssertionError) as error:
            return Attempt(str(error), saved())
        return Attempt(None, saved(), read)
