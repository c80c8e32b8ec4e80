"""Arithmetic on rectangles, for both sides of the bridge."""

from runner.ui.elements import Box


def intersection(one: Box, other: Box) -> Box | None:
    x, y = max(one.x, other.x), max(one.y, other.y)
    right = min(one.x + one.width, other.x + other.width)
    bottom = min(one.y + one.height, other.y + other.height)
    return Box(x, y, right - x, bottom - y) if right > x and bottom > y else None


def union(one: Box, other: Box) -> Box:
    x, y = min(one.x, other.x), min(one.y, other.y)
    right = max(one.x + one.width, other.x + other.width)
    bottom = max(one.y + one.height, other.y + other.height)
    return Box(x, y, right - x, bottom - y)


def contains(box: Box | None, x: float, y: float) -> bool:
    return box is not None and box.x <= x < box.x + box.width and box.y <= y < box.y + box.height


def point_in(box: Box, at: tuple[float, float] | None = None) -> tuple[int, int]:
    """The pixel at these shares of its width and height; the middle by default."""
    across, down = at or (0.5, 0.5)
    return int(box.x + across * (box.width - 1)), int(box.y + down * (box.height - 1))
