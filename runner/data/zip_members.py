"""A zip archive put together from members that are already compressed.

`zipfile` compresses every member each time, so each appended row would cost as much as the sheet.
"""

import struct
import zlib
from collections.abc import Mapping
from typing import NamedTuple

# Version 2.0, names in UTF-8, deflated, at midnight on 1 January 1980.
_SETTINGS = struct.pack("<5H", 20, 0x800, 8, 0, 0x21)


class ZipMember(NamedTuple):
    compressed: bytes
    checksum: int
    size: int


class GrowingMember:
    """A member whose start is compressed once, whatever ending it is given later."""

    def __init__(self) -> None:
        self._compressor = zlib.compressobj(wbits=-zlib.MAX_WBITS)
        self._compressed = bytearray()
        self._checksum = self._size = 0

    def extend(self, content: bytes) -> None:
        self._compressed += self._compressor.compress(content)
        self._checksum = zlib.crc32(content, self._checksum)
        self._size += len(content)

    def ending_with(self, ending: bytes) -> ZipMember:
        compressor = self._compressor.copy()
        compressed = b"".join([self._compressed, compressor.compress(ending), compressor.flush()])
        return ZipMember(compressed, zlib.crc32(ending, self._checksum), self._size + len(ending))


def archive_of(members: Mapping[str, ZipMember]) -> bytes:
    pieces, directory, offset = list[bytes](), b"", 0
    for path, member in members.items():
        name = path.encode()
        sizes = (member.checksum, len(member.compressed), member.size, len(name), 0)
        facts = _SETTINGS + struct.pack("<3I2H", *sizes)
        header = b"PK\x03\x04" + facts + name
        pieces += [header, member.compressed]
        directory += b"PK\x01\x02\x14\x00" + facts + struct.pack("<3H2I", 0, 0, 0, 0, offset) + name
        offset += len(header) + len(member.compressed)
    end = struct.pack("<4H2IH", 0, 0, len(members), len(members), len(directory), offset, 0)
    return b"".join([*pieces, directory, b"PK\x05\x06", end])
