"""What the runner keeps in a browser's profile folder: trusted certificates and session cookies."""

import base64
import json
import logging
import ssl
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, Error

from runner.base.errors import Unavailable
from runner.base.files import write_atomically
from runner.base.log import ignoring

logger = logging.getLogger(__name__)

_SESSION_COOKIES = "recipe-session-cookies.json"
_NEVER_EXPIRES = -1


def make_folder(profile: Path) -> None:
    try:
        # It will hold logins.
        profile.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Unavailable(f"the profile {profile} cannot be made: {error.strerror}") from error


def read_authorities(file: Path | None) -> tuple[str, ...]:
    """The certificates of a PEM or DER file, each in Base64."""
    if file is None:
        return ()
    store = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        content = file.read_bytes()
        if b"-----BEGIN" in content:
            store.load_verify_locations(cafile=file)
        else:
            store.load_verify_locations(cadata=content)
    except (ssl.SSLError, ValueError) as error:
        raise Unavailable(
            f"{file}, which `trust` names, holds no certificate", "give a PEM or DER file"
        ) from error
    except OSError as error:
        raise Unavailable(
            f"{file}, which `trust` names, cannot be read: {error.strerror}"
        ) from error
    authorities = store.get_ca_certs(binary_form=True)
    if not authorities:
        raise Unavailable(
            f"{file}, which `trust` names, holds no certificate of an authority",
            "give the certificate of the authority that signed the server's own",
        )
    return tuple(base64.b64encode(each).decode() for each in authorities)


def set_authorities(profile: Path, authorities: tuple[str, ...]) -> None:
    """Set the preference behind Chromium's CACertificates policy, which leaves all checks on."""
    file = profile / "Default" / "Preferences"
    preferences = _read_json(file) or {}
    certificates = preferences.setdefault("certificates", {})
    if certificates.get("ca_certificates", []) != list(authorities):
        certificates["ca_certificates"] = authorities
        try:
            write_atomically(file, json.dumps(preferences).encode())
        except OSError as error:
            raise Unavailable(f"{file} cannot be written: {error.strerror}") from error


async def restore_session_cookies(context: BrowserContext, profile: Path) -> None:
    """A browser forgets cookies with no expiry date when it closes, and most logins are such."""
    file = profile / _SESSION_COOKIES
    if cookies := _read_json(file):
        # If this run is killed, they may be older than what the profile itself holds by then.
        file.unlink()
        with ignoring(logger, "restoring session cookies", Error):
            await context.add_cookies(cookies)


async def keep_session_cookies(context: BrowserContext, profile: Path) -> None:
    with ignoring(logger, "keeping session cookies", Error, OSError):
        cookies = [each for each in await context.cookies() if each["expires"] == _NEVER_EXPIRES]
        file = profile / _SESSION_COOKIES
        file.touch(mode=0o600)
        write_atomically(file, json.dumps(cookies).encode())


def _read_json(file: Path) -> Any:
    with ignoring(logger, f"reading {file.name}", OSError, ValueError):
        return json.loads(file.read_bytes())
    return None
