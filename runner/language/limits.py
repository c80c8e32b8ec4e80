"""How big a recipe, and what it computes, may be."""

from runner.base.errors import Failed

RECIPE_BYTES = 2_000_000
DATA_BYTES = 200_000_000
NESTING = 32
NODES = 100_000
USE_DEPTH = 16
VALUE_SIZE = 10_000_000
DIGITS = 1_000
TEMPLATE_ROUNDS = 1_000_000


def check_size(size: int) -> None:
    """Refuse a computed value, if possible before it is made."""
    if size > VALUE_SIZE:
        raise Failed("the value would be larger than the limit of 10 MB")


def too_many_digits() -> Failed:
    return Failed(f"the number would be longer than the limit of {DIGITS:,} digits")
