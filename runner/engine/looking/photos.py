"""Taking a run's pictures. Not getting one never changes how a step ends."""

from runner.clock import Deadline
from runner.drivers.elements import Element, Picture
from runner.drivers.port import Driver
from runner.engine.run import Frame
from runner.errors import RunnerError
from runner.evidence.events import PictureKept
from runner.evidence.pictures import masked_png, share_of

_SECONDS = 3.0


def unhurried(deadline: Deadline) -> Deadline:
    """Pictures take time, and must not leave the rest of a wait's last look with none."""
    return deadline if deadline.remaining > _SECONDS else Deadline.after(_SECONDS)


def capture(
    frame: Frame, driver: Driver, scope: Element | None, deadline: Deadline, *, still: bool = False
) -> Picture:
    secrets = frame.run.secrets
    return driver.picture(
        scope, deadline, is_secret=secrets.shows if secrets else None, still=still
    )


def keep_screen(frame: Frame, moment: str, marked: Element | None = None) -> None:
    """Of the step's app, if it has started and pictures are wanted."""
    if frame.run.options.screens != "none" and (picture := _screen(frame)):
        keep(frame, picture, moment, f"{frame.live_app.name}-{moment}", marked)


def keep(
    frame: Frame, picture: Picture, moment: str, name: str, marked: Element | None = None
) -> None:
    run = frame.run
    run.emit(
        PictureKept(
            step=frame.step or None,
            picture=run.album.keep(picture, run.secrets.redact(name)),
            moment=moment,
            app=frame.live_app.name,
            mark=share_of(marked.box, picture.area) if marked and marked.box else None,
        )
    )


def screen_png(frame: Frame) -> bytes | None:
    picture = _screen(frame)
    return masked_png(picture) if picture else None


def _screen(frame: Frame) -> Picture | None:
    if frame.app is None or frame.app.started is None:
        return None
    try:
        return capture(frame, frame.app.started, None, Deadline.after(_SECONDS))
    except RunnerError:
        return None
