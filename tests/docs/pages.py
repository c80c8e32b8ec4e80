"""Where the manual is, and how to find its code blocks."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Captures the file name that the reader is told to use, if any, the language and the text.
FENCE = re.compile(
    r"(?:Save this as `([^`]+)`:\n\n)?^```(\w+)\n(.*?)^```", re.DOTALL | re.MULTILINE
)
