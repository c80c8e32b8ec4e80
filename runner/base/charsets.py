"""Which encoding a file's bytes are in."""

from charset_normalizer import CharsetMatch, from_bytes

UNICODE = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be"]
_UNMARKED = ("utf_16_le", "utf_16_be")
# Text that is merely odd scores below this. UTF-16 that is read a byte at a time scores above it.
_MOST_NOISE = 2.5
# Left to itself, the library takes "5€" for UTF-16, in which nearly any bytes are valid.
_PREFERENCE = {"utf_8": 0, "cp1252": 1}


def best_match(content: bytes, encodings: list[str], sample: int) -> CharsetMatch | None:
    """All of `content` must be valid in the encoding, and its first `sample` bytes plausible."""
    matches = from_bytes(
        content,
        cp_isolation=encodings,
        steps=1,
        chunk_size=sample,
        threshold=_MOST_NOISE,
        preemptive_behaviour=False,
    )
    # The library may file Windows-1252 under UTF-16, since both texts can have the same hash.
    readings = (each for match in matches for each in (match, *match.submatch))
    # In UTF-16, even a line break has a zero byte.
    possible = (each for each in readings if each.encoding not in _UNMARKED or 0 in content)
    return min(possible, key=lambda each: _PREFERENCE.get(each.encoding, 2), default=None)
