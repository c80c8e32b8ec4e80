"""Folders that ship with the package: `schemas`, `recipes` and `golden`."""

from pathlib import Path


def bundled(name: str) -> Path:
    package = Path(__file__).parents[1]
    installed = package / "_bundled"
    return (installed if installed.is_dir() else package.parent) / name
