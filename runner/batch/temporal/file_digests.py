"""What a sender and a worker must have in common: the same files, and one ledger."""

import hashlib
from contextlib import closing
from pathlib import Path

from runner.base import settings
from runner.base.errors import Invalid
from runner.base.project import Project
from runner.language.plan import Plan
from runner.ledger import open_ledger
from runner.llm import lockfile

PATH_TYPES = ("path", "table")


def name_in(project: Project, path: Path) -> str:
    """Links are followed. `.recipe/` holds what runs downloaded, and so counts as outside."""
    real = path.resolve()
    if not real.is_relative_to(project.root) or real.is_relative_to(project.state):
        raise Invalid(
            f"{path} is outside the checkout {project.root}",
            "a worker runs only the recipes in its own checkout",
        )
    return real.relative_to(project.root).as_posix()


def digests(project: Project, plan: Plan) -> dict[str, str]:
    """Of the recipe, all that it uses, and their lock files."""
    texts = {}
    for each in plan.with_used():
        texts[name_in(project, each.path)] = each.source
        path = lockfile.lock_path(each)
        if (text := lockfile.read_text(path)) is not None:
            texts[name_in(project, path)] = text
    # Git gives each system its own line ends.
    return {
        name: hashlib.sha256(text.replace("\r\n", "\n").encode()).hexdigest()
        for name, text in texts.items()
    }


def ledger_identity(project: Project, plan: Plan) -> str | None:
    """None for a recipe that needs no ledger."""
    if not plan.uses_once:
        return None
    if not settings.ledger():
        raise Invalid(
            f"{plan.path.name} has once keys, and RECIPE_LEDGER is not set",
            "each machine would have its own ledger, and do again what another has done",
            "set RECIPE_LEDGER to the same PostgreSQL database on the sender and on every worker",
        )
    with closing(open_ledger(project)) as ledger:
        return ledger.identity()
