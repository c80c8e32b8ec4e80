"""The text of a PDF."""

import io
import logging
import unicodedata
from pathlib import Path

from pypdf import PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from runner.base.errors import Failed

# pypdf logs each oddity that it copes with, and would print it for want of a handler.
logging.getLogger("pypdf").addHandler(logging.NullHandler())
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


def pdf_text(path: Path, content: bytes) -> str:
    try:
        pages = [page.extract_text() for page in PdfReader(io.BytesIO(content)).pages]
    except FileNotDecryptedError as cause:
        raise Failed(f"{path} needs a password", "Save a copy without one.") from cause
    except DependencyError as cause:
        raise Failed(f"{path} is encrypted", "To read it: pip install 'pypdf[crypto]'") from cause
    except Exception as error:  # Damage surfaces as any kind of exception.
        raise Failed(f"{path} is not a PDF, or is damaged ({error})") from error
    if not any(page.strip() for page in pages):
        raise Failed(
            f"{path} holds no text: it may be a scan",
            "Give it a text layer first, with an OCR program such as ocrmypdf.",
        )
    return "\n".join(page.rstrip("\n") for page in pages).translate(_LIGATURES)
