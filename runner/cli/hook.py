"""The pre-commit hook: `recipe check` on those of the given files that are meant as recipes."""

import re
import sys
from pathlib import Path

from runner.cli.main import main

# Judged by its text, since a recipe that is no longer valid YAML must not slip through.
_SCHEMA_LINE = re.compile(rb"^# *yaml-language-server:.*\brecipe\.schema\.json", re.MULTILINE)
_SIGNS = (rb"version\W? *: *['\"]?1['\"]?\s*(#|$)", rb"steps\W? *:", rb"apps\W? *:")


def is_recipe(path: Path) -> bool:
    """Other tools' files have `steps` or `version: 1` too, so it takes two signs."""
    if path.stem.endswith(".lock") or not path.is_file():
        return False
    text = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    signs = sum(bool(re.search(rb"(?m)^['\"]?" + sign, text)) for sign in _SIGNS)
    return signs >= 2 or bool(_SCHEMA_LINE.search(text))


if __name__ == "__main__" and (recipes := [name for name in sys.argv[1:] if is_recipe(Path(name))]):
    sys.argv[1:] = ["check", "--", *recipes]
    main()
