import re
import zipfile

import pytest
from openpyxl import Workbook


@pytest.fixture
def workbook(tmp_path):
    """Saves sheets of rows. `results` stores formulas' results, as Excel does and openpyxl not."""

    def save(results=None, edit=lambda book: None, **sheets):
        book, path = Workbook(), tmp_path / "book.xlsx"
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        edit(book)
        book.save(path)
        with zipfile.ZipFile(path) as archive:
            parts = {name: archive.read(name) for name in archive.namelist()}
        with zipfile.ZipFile(path, "w") as archive:
            for name, part in parts.items():
                for formula, result in (results or {}).items():
                    kind = ' t="str"' if isinstance(result, str) else ""
                    stored = f"{kind}><f>{formula}</f><v>{result}</v>"
                    empty = f"><f>{re.escape(formula)}</f><v( ?/>|></v>)"
                    part = re.sub(empty.encode(), stored.encode(), part)
                archive.writestr(name, part)
        return path

    return save
