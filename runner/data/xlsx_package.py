"""An XLSX package, edited part by part.

Loading and saving with openpyxl would drop charts, pictures and every formula's stored result.
Here, a part that is not edited is copied byte for byte.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple
from xml.dom import minidom
from xml.dom.minidom import Element

from openpyxl import Workbook
from openpyxl.utils import coordinate_to_tuple
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from runner.data.cells import same_name
from runner.data.decoding import check_size
from runner.data.zip_members import GrowingMember, ZipMember

_RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_SHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"
_TYPES = "[Content_Types].xml"
_EMPTY_SHEET = (
    b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    b"<sheetData/></worksheet>"
)


class ExcelTable(NamedTuple):
    part: str
    name: str
    bottom: int
    has_totals: bool


def unpacked(path: Path, content: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_size(path, sum(part.file_size for part in archive.infolist()), " once unpacked")
    return archive


class XlsxPackage:
    def __init__(self, path: Path, content: bytes) -> None:
        archive = unpacked(path, content)
        self.parts = {name: archive.read(name) for name in archive.namelist()}
        [self._book] = self.related("", "officeDocument").values()
        self._styles: dict[tuple[str, bool], int] = {("General", False): 0}
        self._compressed: dict[str, tuple[bytes, ZipMember]] = {}
        from_1904 = re.search(rb'date1904="(1|true)"', self.parts[self._book])
        self.epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH

    @classmethod
    def new(cls, path: Path, sheet: str) -> "XlsxPackage":
        book, content = Workbook(), io.BytesIO()
        book.worksheets[0].title = sheet
        book.save(content)
        return cls(path, content.getvalue())

    def members(self, ready: Mapping[str, ZipMember]) -> dict[str, ZipMember]:
        """Every part, compressed. One that has not changed since the last call costs nothing."""
        for name, part in self.parts.items():
            if name not in ready and self._compressed.get(name, [None])[0] is not part:
                self._compressed[name] = part, GrowingMember().ending_with(part)
        return {name: ready.get(name) or self._compressed[name][1] for name in self.parts}

    def related(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that `part` refers to, by their ids."""
        if _relations(part) not in self.parts:
            return {}
        folder = posixpath.join("/", posixpath.dirname(part))
        return {
            link.getAttribute("Id"): posixpath.normpath(
                posixpath.join(folder, link.getAttribute("Target"))
            ).lstrip("/")
            for link in _all(self._root(_relations(part)), "Relationship")
            if link.getAttribute("Type").endswith(f"/{kind}")
        }

    def sheet_part(self, name: str) -> str | None:
        for sheet in _all(self._root(self._book), "sheet"):
            if same_name(sheet.getAttribute("name"), name):
                return self.related(self._book, "worksheet")[sheet.getAttributeNS(_RELATION, "id")]
        return None

    def tables(self, sheet_part: str) -> list[ExcelTable]:
        roots = {part: self._root(part) for part in self.related(sheet_part, "table").values()}
        return [
            ExcelTable(
                part,
                root.getAttribute("displayName"),
                coordinate_to_tuple(root.getAttribute("ref").split(":")[-1])[0],
                root.getAttribute("totalsRowCount") not in ("", "0"),
            )
            for part, root in roots.items()
        ]

    def calculation_settings(self) -> dict[str, str]:
        found = _all(self._root(self._book), "calcPr")
        return dict(found[0].attributes.items()) if found else {}

    def empty_sheet(self, name: str) -> str:
        """Adds the sheet, or clears it."""
        part = self.sheet_part(name) or self._add_sheet(name)
        self.parts[part] = _EMPTY_SHEET
        self.parts.pop(_relations(part), None)
        self.forget_formula_order()
        return part

    def forget_formula_order(self) -> None:
        """Excel rebuilds its list of formula cells, but calls a stale one damage."""
        for link, chain in self.related(self._book, "calcChain").items():
            self.parts.pop(chain, None)
            self._remove(_relations(self._book), "Relationship", "Id", link)
            self._remove(_TYPES, "Override", "PartName", f"/{chain}")

    def recalculate_on_opening(self) -> None:
        with self._editing(self._book) as book:
            for settings in _all(book, "calcPr"):
                settings.setAttribute("fullCalcOnLoad", "1")

    def style(self, number_format: str, literal: bool) -> int:
        """The index of a plain style with this format; `literal` is Excel's leading apostrophe."""
        if (number_format, literal) not in self._styles:
            [part] = self.related(self._book, "styles").values()
            with self._editing(part) as styles:
                self._styles[number_format, literal] = _style(styles, number_format, literal)
        return self._styles[number_format, literal]

    def _add_sheet(self, name: str) -> str:
        paths = (f"xl/worksheets/sheet{number}.xml" for number in count(1))
        part = next(path for path in paths if path not in self.parts)
        with self._editing(_TYPES) as types:
            _add(types, "Override", PartName=f"/{part}", ContentType=_SHEET_TYPE)
        with self._editing(_relations(self._book)) as links:
            taken = {link.getAttribute("Id") for link in _all(links, "Relationship")}
            link = next(f"rId{number}" for number in count(1) if f"rId{number}" not in taken)
            _add(links, "Relationship", Id=link, Type=f"{_RELATION}/worksheet", Target=f"/{part}")
        with self._editing(self._book) as book:
            last = max(int(sheet.getAttribute("sheetId")) for sheet in _all(book, "sheet"))
            sheet = _add(_all(book, "sheets")[0], "sheet", name=name, sheetId=str(last + 1))
            sheet.setAttribute("xmlns:r", _RELATION)
            sheet.setAttribute("r:id", link)
        return part

    def _remove(self, part: str, tag: str, attribute: str, value: str) -> None:
        with self._editing(part) as root:
            for element in _all(root, tag):
                if element.getAttribute(attribute) == value:
                    root.removeChild(element)

    def _root(self, part: str) -> Element:
        root = minidom.parseString(self.parts[part]).documentElement
        assert root is not None
        return root

    @contextmanager
    def _editing(self, part: str) -> Iterator[Element]:
        root = self._root(part)
        yield root
        self.parts[part] = root.toxml().encode()


def _style(styles: Element, number_format: str, literal: bool) -> int:
    wanted = {
        "numFmtId": "0" if number_format == "General" else _format_id(styles, number_format),
        **dict.fromkeys(("fontId", "fillId", "borderId", "xfId"), "0"),
        "applyNumberFormat": "1",
        "quotePrefix": str(int(literal)),
    }
    [listing] = _all(styles, "cellXfs")
    known = [dict(style.attributes.items()) for style in _all(listing, "xf")]
    if wanted in known:
        return known.index(wanted)
    _add(listing, "xf", **wanted)
    listing.setAttribute("count", str(len(known) + 1))
    return len(known)


def _format_id(styles: Element, number_format: str) -> str:
    if not _all(styles, "numFmts"):
        styles.insertBefore(_add(styles, "numFmts"), _all(styles, "fonts")[0])
    [listing] = _all(styles, "numFmts")
    for known in _all(listing, "numFmt"):
        if known.getAttribute("formatCode") == number_format:
            return known.getAttribute("numFmtId")
    # Ids up to 163 are built in.
    last = max([163, *(int(known.getAttribute("numFmtId")) for known in _all(styles, "numFmt"))])
    _add(listing, "numFmt", numFmtId=str(last + 1), formatCode=number_format)
    listing.setAttribute("count", str(len(_all(listing, "numFmt"))))
    return str(last + 1)


def _relations(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _all(parent: Element, tag: str) -> list[Element]:
    return list(parent.getElementsByTagNameNS(parent.namespaceURI or "*", tag))


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    name = f"{parent.prefix}:{tag}" if parent.prefix else tag
    assert parent.ownerDocument is not None
    child = parent.ownerDocument.createElementNS(parent.namespaceURI, name)
    for attribute, value in attributes.items():
        child.setAttribute(attribute, value)
    return parent.appendChild(child)
