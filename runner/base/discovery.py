"""Finding the declarations in a package, so that adding one takes one new file."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from typing import Any


def declared_in(package: str, name: str) -> Iterator[Any]:
    """The items of the sequence called `name` in each module of `package`, in name order."""
    for module in pkgutil.iter_modules(import_module(package).__path__):
        yield from getattr(import_module(f"{package}.{module.name}"), name)
