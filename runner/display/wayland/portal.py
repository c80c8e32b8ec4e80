"""The run's end of the desktop portal: consent, input and frames, all by way of the keeper."""

import json
import os
import select
import socket
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from runner.base import settings
from runner.base.errors import NeedsHuman, Unavailable
from runner.base.project import state_folder
from runner.display.wayland.keeper.protocol import CONSENT_SECONDS, IDLE_MINUTES, VERSION
from runner.process.install_hints import missing
from runner.process.system_python import pythons

# `move` with x and y; `button`, `key` or `symbol` with a code and 1 or 0; `wheel` with an axis and
# a number of notches.
PortalInput = tuple[str, float, float]

PORTAL_PACKAGES = "xdg-desktop-portal xdg-desktop-portal-gnome pipewire wireplumber"
_STREAM_PACKAGES = "python3-gi gir1.2-gstreamer-1.0 gstreamer1.0-pipewire gstreamer1.0-plugins-base"
_SCRIPT = Path(__file__).with_name("keeper") / "start.py"
_ANSWER_SECONDS = 30
# How long after the compositor has stopped sharing the keeper may hear of it.
_WITHDRAWAL_SECONDS = 2
_USE_PRIVATE = "or leave out --display: a private desktop needs no consent"


class ConsentWithdrawn(NeedsHuman):
    def __init__(self) -> None:
        super().__init__(
            "the sharing of the screen, pointer and keyboard was stopped",
            "the next run asks for consent again",
        )


class ScreenFrame(NamedTuple):
    """Four bytes a pixel: blue, green, red and a spare."""

    size: tuple[int, int]
    stride: int
    pixels: bytes


class PortalClient:
    def __init__(self, display: str, env: Mapping[str, str], say: Callable[[str], None]) -> None:
        """Returns once the person has agreed, now or earlier."""
        folder = Path(env["XDG_RUNTIME_DIR"], "recipe-runner")
        address = folder / f"portal{VERSION}-{display}"
        self._channel = socket.socket(socket.AF_UNIX)
        self._lines = self._channel.makefile("rb")
        try:
            state = self._join(address) or self._start(address, env, say)
        except BaseException:
            self.close()
            raise
        # In the units in which the pointer moves, which need not be pixels.
        self.size: tuple[int, int] = state["size"][0], state["size"][1]

    def has_consent(self, for_seconds: float = 0) -> bool:
        """The keeper ends with the portal's session, and otherwise speaks only when asked."""
        if self._channel.fileno() < 0:
            return False
        poller = select.poll()
        poller.register(self._channel, select.POLLIN)
        return not poller.poll(for_seconds * 1000)

    def require_consent(self) -> None:
        if not self.has_consent():
            raise ConsentWithdrawn

    def rule_out_withdrawal(self) -> None:
        """As `require_consent`, but it waits for news that may still be on its way."""
        # The wait starts only once the keeper answers, since a busy machine may starve it.
        self.send(())
        if not self.has_consent(_WITHDRAWAL_SECONDS):
            raise ConsentWithdrawn

    def send(self, events: Sequence[PortalInput]) -> None:
        """All at once, so that no key stays down, whatever happens to the caller."""
        self._ask("send", events=events)

    def frame(self) -> ScreenFrame:
        """One that is drawn after this call."""
        answer = self._ask("frame")
        return ScreenFrame((answer["width"], answer["height"]), answer["stride"], answer["data"])

    def close(self) -> None:
        self._lines.close()
        self._channel.close()

    def _join(self, address: Path) -> dict[str, Any] | None:
        """The keeper that an earlier run has left."""
        with suppress(OSError, ConsentWithdrawn):
            self._channel.connect(str(address))
            return self._ask("join")
        self.close()
        self._channel = socket.socket(socket.AF_UNIX)
        self._lines = self._channel.makefile("rb")
        return None

    def _start(
        self, address: Path, env: Mapping[str, str], say: Callable[[str], None]
    ) -> dict[str, Any]:
        # GStreamer keeps its list of plug-ins there.
        env = settings.variables("HOME", "XDG_CACHE_HOME") | dict(env)
        python, version = check_portal(env)
        try:
            address.parent.mkdir(mode=0o700, exist_ok=True)
            address.parent.chmod(0o700)
            address.unlink(missing_ok=True)
            with socket.socket(socket.AF_UNIX) as listener:
                listener.bind(str(address))
                listener.listen()
                self._channel.connect(str(address))
                _start_keeper(python, listener.fileno(), env)
        except OSError as error:
            raise Unavailable(f"cannot use {address}: {error.strerror or error}") from error
        token = _read_token()
        if not token or version < 2:
            say("your desktop is asking whether to share the screen, pointer and keyboard")
        state = self._ask("start", CONSENT_SECONDS + _ANSWER_SECONDS, token=token)
        _keep_token(state["token"])
        if not state["token"]:
            say(
                f"sharing stays on for {IDLE_MINUTES} minutes after the last run, so that the next "
                "need not ask; your desktop's sharing indicator stops it"
            )
        return state

    def _ask(
        self, request: str, seconds: float = _ANSWER_SECONDS, **arguments: object
    ) -> dict[str, Any]:
        try:
            self._channel.settimeout(seconds)
            self._channel.sendall(json.dumps([request, arguments]).encode() + b"\n")
            answer: dict[str, Any] = json.loads(self._lines.readline())
            answer["data"] = self._lines.read(answer["length"])
        except TimeoutError as error:
            self.close()
            raise Unavailable(f"the desktop portal did not answer in {seconds:g}s") from error
        except (OSError, ValueError) as error:
            raise ConsentWithdrawn from error
        except BaseException:
            # Its answer would be taken for that of the next request.
            self.close()
            raise
        if len(answer["data"]) < answer["length"] or answer.get("error") == "closed":
            raise ConsentWithdrawn
        if answer.get("error") == "refused":
            _keep_token("")
            raise NeedsHuman(answer["message"], f"run it again and allow all three, {_USE_PRIVATE}")
        if "error" in answer:
            raise Unavailable(answer["message"], *missing("it", PORTAL_PACKAGES).hints)
        return answer


def check_portal(env: Mapping[str, str]) -> tuple[str, int]:
    """A Python that can run the keeper, and the version of RemoteDesktop. Nobody is asked."""
    for python in pythons():
        try:
            argv = [python, "-I", str(_SCRIPT), "check"]
            ended = subprocess.run(
                argv, env=env, capture_output=True, timeout=2 * _ANSWER_SECONDS, check=False
            )
        except subprocess.TimeoutExpired as error:
            raise Unavailable("the desktop portal does not answer") from error
        if ended.returncode:
            continue
        found = json.loads(ended.stdout)
        if found["problem"]:
            packages = f"{PORTAL_PACKAGES} {'' if found['streams'] else _STREAM_PACKAGES}".strip()
            raise Unavailable(
                f"this session has no desktop portal for remote control: {found['problem']}",
                *missing("it", packages).hints,
                "on KDE, the back end is xdg-desktop-portal-kde; log in again afterwards",
            )
        if found["streams"]:
            return python, found["version"]
    raise missing("GStreamer with its PipeWire source", _STREAM_PACKAGES)


def describe_consent(version: int) -> str:
    if version < 2:
        return f"it cannot remember consent, which lasts {IDLE_MINUTES} minutes past the last run"
    return "consent is remembered" if _read_token() else "the first run will ask for consent"


def token_file() -> Path:
    return state_folder() / "portal-token"


def _start_keeper(python: str, listener: int, env: Mapping[str, str]) -> None:
    """Not under the supervisor, since it may have to outlive the run. It forks at once."""
    subprocess.run(
        [python, "-I", str(_SCRIPT), str(listener)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        env=env,
        pass_fds=[listener],
        start_new_session=True,
        check=False,
    )


def _read_token() -> str:
    with suppress(OSError, ValueError):
        return token_file().read_text(encoding="ascii").strip()
    return ""


def _keep_token(token: str) -> None:
    """Each is good for one use. Losing it only means that the person is asked again."""
    path = token_file()
    with suppress(OSError):
        path.unlink(missing_ok=True)
        if token:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            # It makes a file that only its owner can read.
            handle, name = tempfile.mkstemp(dir=path.parent)
            with os.fdopen(handle, "w") as file:
                file.write(token)
            Path(name).replace(path)
