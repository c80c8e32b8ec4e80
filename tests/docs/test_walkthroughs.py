"""Follows the README and the tutorial as a new user would, with a real browser and desktop."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.docs.pages import FENCE, ROOT


def test_the_readme_recipe_prints_what_the_readme_shows(cli, tmp_path):
    def without_times(output):
        return re.sub(r"  [\d.]+m?s$|(?<=runs/)[\w-]+", "", output, flags=re.MULTILINE)

    (name, _, recipe), (_, _, shown), *_ = FENCE.findall((ROOT / "README.md").read_text())
    assert cli("init").returncode == 0
    (tmp_path / name).write_text(recipe)
    done = cli("run", name, stderr=subprocess.STDOUT)
    assert done.returncode == 0, done.stdout
    assert without_times(done.stdout) == without_times(shown)


def test_the_tutorial_works_word_for_word_in_an_empty_folder(tmp_path):
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = ""
    for name, language, text in FENCE.findall((ROOT / "docs/tutorial.md").read_text()):
        if name:
            (tmp_path / name).write_text(text)
        for line in text.splitlines() if language == "text" else ():
            assert line in printed
        for command in re.findall(r"^\$ (.*)", text, re.MULTILINE) if language == "console" else ():
            env |= dict(re.findall(r"^export (\w+)=(.*)", command))
            done = subprocess.run(
                ["sh", "-c", command], cwd=tmp_path, env=env, capture_output=True, text=True
            )
            printed = done.stdout + done.stderr
            assert done.returncode == ("# exits 1" in command), printed
    assert (tmp_path / "recipes/output/portal/entered.jsonl").read_text().count("\n") == 2
