"""One-time codes, from an authenticator's seed or its otpauth:// address."""

import hashlib
import re
import warnings
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlsplit

from runner.base.errors import Failed
from runner.language.expressions.values import to_text

_DIGESTS = {"sha1": hashlib.sha1, "sha256": hashlib.sha256, "sha512": hashlib.sha512}


def totp(value: object) -> str:
    import pyotp

    try:
        given = _parameters(to_text(value).strip())
        # pyotp warns of a short seed, which the site chose and the user cannot change.
        with warnings.catch_warnings(action="ignore"):
            maker = pyotp.TOTP(
                re.sub(r"[\s-]", "", given["secret"]),
                digits=int(given.get("digits", 6)),
                digest=_DIGESTS[given.get("algorithm", "sha1").lower().replace("-", "")],
                interval=int(given.get("period", 30)),
            )
            # In UTC, since a local time is ambiguous in the hour that daylight saving repeats.
            return maker.at(datetime.now(UTC))
    except (ValueError, KeyError, ZeroDivisionError):
        # Not chained, as the cause may quote the seed.
        raise Failed(
            "totp needs the seed of an authenticator, and this is none",
            "give the base32 key or the otpauth://totp/ address shown when it was set up",
        ) from None


def _parameters(seed: str) -> dict[str, str]:
    """An address's label and issuer play no part in the code, so they need not agree."""
    if not seed.lower().startswith("otpauth://"):
        return {"secret": seed} if seed else {}
    address = urlsplit(seed, allow_fragments=False)
    if address.netloc.lower() != "totp":
        raise ValueError("not a time-based code")
    return {name.lower(): text for name, text in parse_qsl(address.query)}
