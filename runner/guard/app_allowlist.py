"""RECIPE_APPS: the only programs that may be launched, attached to or run."""

import os
import shutil
from pathlib import Path

from runner.base import settings
from runner.base.errors import NeedsHuman
from runner.guard import origins
from runner.ui.app_configs import BrowserConfig, DesktopConfig

# These choose the program, or load code into it.
_STEERING = (
    *("PATH", "LD_", "GCONV_PATH", "BASH_ENV", "PYTHON", "PERL5", "NODE_OPTIONS"),
    *("GTK_MODULES", "GTK3_MODULES", "GTK_PATH", "GIO_EXTRA_MODULES", "GIO_MODULE_DIR"),
    *("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH"),
)


class NotAllowed(NeedsHuman):
    """The operator has not listed it."""


def check_program(program: str, folder: Path, chosen_by: str = "recipe") -> None:
    """Raises NotAllowed. `program` is a command's first word, which starts in `folder`."""
    listed = _listed(chosen_by)
    if listed is None:
        return
    path = _locate(program, folder)
    if path is None and program in listed:
        return  # It is not installed, and starting it will say so.
    if path is None or path not in (_locate(entry, None) for entry in listed):
        raise _not_listed(f"{program} ({path})" if path and program in listed else program, listed)


def check_app(app: BrowserConfig | DesktopConfig, project: Path, chosen_by: str = "recipe") -> None:
    """Raises NotAllowed. A browser that the runner starts itself needs no listing."""
    if chosen_by == "client":
        _check_client(app, project)
    listed = _listed(chosen_by)
    if listed is None:
        return
    if isinstance(app, BrowserConfig):
        if app.cdp:
            _check_name(app.browser, listed)
        return
    if name := next((name for name in app.env if name.startswith(_STEERING) or "=" in name), None):
        raise NotAllowed(f"while RECIPE_APPS is set, the env of app {app.name} may not set {name}")
    if app.attach:
        _check_name(app.attach, listed)
    elif isinstance(app.launch, str):
        _check_entry(app.launch, app.folder, listed, chosen_by)
    elif app.launch:
        check_program(app.launch[0], app.folder, chosen_by)


def _listed(chosen_by: str) -> list[str] | None:
    """None for no limit. A list that is set but empty allows nothing."""
    setting = settings.allowed_apps()
    if setting is None:
        return [] if chosen_by == "client" else None
    return [name for part in setting.replace(os.pathsep, ",").split(",") if (name := part.strip())]


def _locate(program: str, folder: Path | None) -> Path | None:
    """Links are followed to its folder but no further: one program may answer to many names.

    With no `folder` it is the operator's word, for which only PATH's absolute parts count.
    """
    if os.path.dirname(program):  # noqa: PTH120
        found: str | None = str((folder or Path.cwd()) / program)
    else:
        places = [(folder or Path()) / place for place in os.get_exec_path()]
        path = os.pathsep.join(str(place) for place in places if place.is_absolute())
        found = shutil.which(program, path=path)
    return Path(found).parent.resolve() / Path(found).name if found else None


def _check_name(name: str, listed: list[str]) -> None:
    if name.casefold() not in (Path(entry).name.casefold() for entry in listed):
        raise _not_listed(name, listed)


def _check_entry(name: str, folder: Path, listed: list[str], chosen_by: str) -> None:
    from runner.display.desktop_entries import command_of

    file = f"{name.removesuffix('.desktop')}.desktop"
    is_listed = file in (f"{entry.removesuffix('.desktop')}.desktop" for entry in listed)
    # A file beside the recipe wins over the installed entry, and may hold any command.
    if not is_listed or (folder / file).is_file():
        check_program(command_of(name, folder)[0], folder, chosen_by)


def _check_client(app: BrowserConfig | DesktopConfig, project: Path) -> None:
    if isinstance(app, DesktopConfig):
        if app.env:
            raise NotAllowed(f"a client may not set the env of app {app.name}")
    elif app.profile and not app.profile.resolve().is_relative_to(project):
        raise NotAllowed(f"a client may not use a profile outside the project (app {app.name})")
    elif not origins.is_web(app.url) and not origins.belongs(app.url, [(project / "_").as_uri()]):
        raise NotAllowed(f"a client may open only web pages and the project's files ({app.name})")


def _not_listed(what: str, listed: list[str]) -> NotAllowed:
    return NotAllowed(
        f"{what} is not one of the programs in RECIPE_APPS",
        f"it lists {', '.join(listed) or 'none'}; whoever starts the runner can add to it",
    )
