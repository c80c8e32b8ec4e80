"""The windows of the programs that the run started.

Nobody is told where a window is. So a point is measured from the corner of one window, as its
toolkit measures it, and `measure_from` says which window that is.
"""

from runner.base.clock import Deadline
from runner.display.top_level import TopLevel, WindowTraits
from runner.display.wayland.activation import activate, focused_window
from runner.display.wayland.aiming import PointerAim
from runner.display.wayland.portal import PortalClient
from runner.display.wayland.relay import WaylandClient, WaylandRelay
from runner.display.wayland.surfaces import WaylandSurface
from runner.process.activity import WaitResult, wait_until_idle

# A window that is covered may never be asked for its next frame.
_FRAME_SECONDS = 0.3
_MAXIMIZED = 1


class WaylandWindows:
    def __init__(self, relay: WaylandRelay, portal: PortalClient, aim: PointerAim) -> None:
        self._relay, self._portal, self._aim = relay, portal, aim

    def measure_from(self, window_id: int) -> None:
        self._aim.window_id = window_id

    def all(self, deadline: Deadline, *, popups: bool = False) -> list[TopLevel]:
        """The one that last had the keyboard comes last, and pop-ups after it."""
        with self._relay.changed:
            shown = [(c, each) for c in self._relay.clients for each in c.surfaces.shown()]
            shown.sort(key=lambda found: (found[1].role == "xdg_popup", found[1].rank))
            return [w for found in shown if not (w := _describe(*found)).popup or popups]

    def in_view(self, deadline: Deadline) -> list[TopLevel]:
        """The window from which points are measured, and its pop-ups."""
        return [
            each
            for each in self.all(deadline, popups=True)
            if self._aim.window_id == (each.transient_for if each.popup else each.id)
        ]

    def get(self, window_id: int, deadline: Deadline) -> TopLevel | None:
        with self._relay.changed:
            found = self._relay.find(window_id)
            return _describe(*found) if found else None

    def at(self, x: float, y: float, deadline: Deadline) -> TopLevel | None:
        """It moves the pointer there, since only that tells. Raises if it does not arrive."""
        surface = self._aim.move_to(x, y, deadline)
        while surface.role == "wl_subsurface" and surface.parent:
            surface = surface.parent
        return self.get(surface.id, deadline)

    def is_at(self, window_id: int, x: float, y: float, deadline: Deadline) -> bool:
        self.measure_from(window_id)
        top = self.at(x, y, deadline)
        return top is not None and top.id == window_id

    def open_menu(self, deadline: Deadline) -> TopLevel | None:
        shown = reversed(self.all(deadline, popups=True))
        return next((each for each in shown if each.popup and each.modal), None)

    def active(self, deadline: Deadline) -> int | None:
        """The id of the window that would get a key now, if it is one of ours."""
        self._portal.require_consent()
        return focused_window(self._relay)

    def activate(self, window_id: int, deadline: Deadline) -> bool:
        """False if it has not got the keyboard by the deadline."""
        return self.active(deadline) == window_id or activate(self._relay, window_id, deadline)

    def close(self, window_id: int, deadline: Deadline) -> None:
        with self._relay.changed:
            if found := self._relay.find(window_id):
                found[0].link.tell(found[1].role_object, "xdg_toplevel.close")

    def traits(self, window_id: int, deadline: Deadline) -> WindowTraits:
        window = self.get(window_id, deadline)
        is_dialog = bool(window and window.transient_for)
        return WindowTraits(dialog=is_dialog, closable=True, answers_ping=True)

    def can_ping(self, window_id: int, deadline: Deadline) -> bool:
        return self._relay.find(window_id) is not None

    def ping(self, window_id: int, deadline: Deadline) -> bool:
        """Wait until the program has read all input so far; False if it has not in time."""
        if not (found := self._relay.find(window_id)):
            return True
        client, surfaces = found[0], found[0].surfaces
        # It answers as it reads, and acts on what came before only then.
        if not (self._is_answered(client, deadline) and self._is_answered(client, deadline)):
            return False
        if not surfaces.awaited_frames:
            return True
        done = surfaces.frames_done
        self._relay.wait_for(
            lambda: surfaces.frames_done > done or not surfaces.awaited_frames,
            deadline.within(_FRAME_SECONDS),
        )
        return self._is_answered(client, deadline)

    def pid_of(self, window_id: int, deadline: Deadline) -> int | None:
        found = self._relay.find(window_id)
        return found[0].link.pid if found else None

    def await_rest(self, pid: int, deadline: Deadline) -> WaitResult:
        """Wait until a program has nothing left to do."""
        return wait_until_idle(pid, deadline, between=lambda: None)

    def _is_answered(self, client: WaylandClient, deadline: Deadline) -> bool:
        with self._relay.changed:
            shells = client.link.objects("xdg_wm_base")
            serial = client.put_question(shells[0], "xdg_wm_base.ping") if shells else 0
            return self._relay.wait_for(
                lambda: serial not in client.unanswered or not client.link.is_open, deadline
            )


class WaylandWindowSizes:
    """The program may take another size, so the caller looks afterwards."""

    def __init__(self, relay: WaylandRelay) -> None:
        self._relay = relay

    def set_maximized(self, window_id: int, wanted: bool, deadline: Deadline) -> None:
        request = "xdg_toplevel.set_maximized" if wanted else "xdg_toplevel.unset_maximized"
        with self._relay.changed:
            if (found := self._relay.find(window_id)) and (_MAXIMIZED in found[1].states) != wanted:
                found[0].link.ask(found[1].role_object, request)

    def is_maximized(self, window_id: int, deadline: Deadline) -> bool:
        found = self._relay.find(window_id)
        return found is not None and _MAXIMIZED in found[1].states

    def resize(self, window: TopLevel, width: int, height: int, deadline: Deadline) -> None:
        """With its title bar, which the program draws itself."""
        with self._relay.changed:
            if found := self._relay.find(window.id):
                client, surface = found
                size = width, height, surface.states
                client.link.tell(surface.role_object, "xdg_toplevel.configure", *size)
                client.put_question(surface.xdg_object, "xdg_surface.configure")

    def steps(self, window_id: int, deadline: Deadline) -> tuple[int, int]:
        return 1, 1


def _describe(client: WaylandClient, surface: WaylandSurface) -> TopLevel:
    (x, y), (left, top, width, height) = surface.corner, surface.content
    # Only the shadow's left and top are told, and its other sides are much the same.
    is_popup = surface.role == "xdg_popup"
    owner = surface.window if is_popup else surface.parent
    return TopLevel(
        id=surface.id,
        pid=client.link.pid,
        title=surface.title,
        box=(x, y, width + 2 * left, height + 2 * top),
        transient_for=owner.id if owner else None,
        # Of a dialog the protocol does not say, and it is safer to take it for a modal one.
        modal=surface.grabs if is_popup else bool(owner),
        popup=is_popup,
        viewable=True,
        shadow=(left, left, top, top),
    )
