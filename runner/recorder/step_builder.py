"""Turns what a person does into the steps that an author would write. It knows no driver."""

from collections.abc import Callable
from pathlib import Path

from runner.authoring.expectations import Backdrop
from runner.authoring.recipe_writer import RecipeDraft
from runner.drivers import input_events
from runner.recorder import key_meanings, step_effects
from runner.recorder.choices import Choice
from runner.recorder.fields import Fields
from runner.recorder.focus_moves import FocusMoves
from runner.recorder.passwords import Passwords
from runner.recorder.paths import path_from, url_from
from runner.recorder.recorded_steps import RecordedStep, RecordedSteps
from runner.recorder.saved_files import SavedFileWatcher
from runner.recorder.snapshot_targets import SnapshotMatcher
from runner.ui.elements import Element, Snapshot
from runner.ui.keys import Chord
from runner.ui.roles import CONTROLS, FIELDS, TOGGLES
from runner.ui.targets import Target, TextMatch

_CLICKABLE = CONTROLS | {"columnheader"}


class StepBuilder:
    def __init__(self, draft: RecipeDraft, folder: Path, say: Callable[[str], None]) -> None:
        """`draft` has one app. `folder` is where the recipe will be kept."""
        self._draft, self._folder, self._say = draft, folder, say
        [(name, app)] = draft.apps.items()
        self.passwords = Passwords(draft, name)
        self._start: str = app.get("url", "")
        if self._start:
            app["url"] = self.passwords.in_url(self._start)
        self._recorded = RecordedSteps(say, self.passwords.masked)
        self._fields = Fields(self._recorded, self.passwords)
        self._saved_files = SavedFileWatcher(app.get("launch", [])[1:], folder)
        self._screen = Snapshot(())
        self._backdrop = Backdrop()
        # The step to which changes on the screen are put down.
        self._cause: RecordedStep | None = None
        # The last two clicks, whether or not they have become steps.
        self._click: RecordedStep | None = None
        self._click_before: RecordedStep | None = None
        # A menu step whose menu is still open.
        self._browsing: RecordedStep | None = None
        self._choice: Choice | None = None
        # Enter on a closed list, until it is known whether that has only opened it.
        self._enter_on_list: RecordedStep | None = None
        self._moves = FocusMoves()
        # The handles of what the wheel was turned over.
        self._scrolled: set[str] = set()
        # A step has put something on the clipboard, or may have.
        self._has_copied = False

    def start_at(self, url: str, page: str | None) -> None:
        """The app's address once its templates are rendered, and a page that was opened first."""
        self._start = url
        if page:
            self.note(input_events.Opened(page))

    def note(self, event: input_events.Event) -> None:
        if (screen := getattr(event, "screen", None)) and screen is not self._screen:
            self._see(screen, is_current=isinstance(event, input_events.ScreenChanged))
        match event:
            case input_events.Clicked():
                self._clicked(event)
            case input_events.Pressed():
                self._pressed(event.focus, event.chord, in_list=event.in_list)
            case input_events.Edited():
                if self._enter_on_list and self._enter_on_list.acts_on(event.field):
                    self._take_back_enter()
                self._enter(self._matcher().place(event.field)[0].element)
                self._fields.update(event.field, event.password)
            case input_events.ChoiceBegan():
                self._begin_choice(event.field)
            case input_events.Chose() if self._choice:
                self._fields.discard()
                self._choice.record(event.value, self._recorded)
                self._cause, self._click = None, None
                self._moves.take()
                self._moves.has_strayed = True
            case input_events.Uploaded():
                self._uploaded(event)
            case input_events.Closed():
                self._add(RecordedStep("close", self._matcher().target(event.window)))
            case input_events.Opened():
                address = url_from(event.url, self._folder, self._start)
                self._add(RecordedStep("open", value=self.passwords.in_url(address)))
            case input_events.Switched():
                tab = Target(role="window", name=TextMatch(event.title), nth=event.nth)
                self._add(RecordedStep("focus", tab))
                self._cause = None
            case input_events.UnrecordableInput():
                self._gap(event.what)
            case input_events.Scrolled():
                self._scrolled.add(event.element.handle)
            case _:
                self._amend(event)
        self._recorded.tell()

    def finish(self) -> None:
        """Put the steps into the draft."""
        try:
            self._move_on()
            # Many fields hand their value over only when they are left.
            last, moves = self._recorded.last, self._moves.take()
            if last and last.verb == "fill" and moves and moves[0].verb == "press":
                self._recorded.steps.append(moves[0])
            # A run ends by stopping its apps.
            if (last := self._recorded.last) and last.verb == "close" and not last.options:
                self._recorded.drop(last, quietly=True)
            self._recorded.tell(at_end=True)
        finally:
            self._draft.steps = self._recorded.to_data()
            self.passwords.forget_unused()

    def _see(self, screen: Snapshot, *, is_current: bool) -> None:
        if self._enter_on_list and step_effects.opened_list(self._enter_on_list, screen):
            self._take_back_enter()
        self._screen = screen
        self._fields.see(screen)
        self._backdrop.see(screen)
        if not ((step := self._cause) and step.before):
            return
        step.was_followed = True
        step.doubtful = step.doubtful and not step_effects.differ(step.before, screen)
        if step.verb == "menu":
            self._browse(step, screen)
        earlier, expect = self._recorded.steps[:-1], step.options.pop("expect", {})
        # A screen that comes with input is past, and the files may show that input's effect.
        saved = self._saved_files.saved(earlier) if is_current else None
        expect = saved or ("file" in expect and expect)
        expect = expect or step_effects.expected(step.before, screen, self._backdrop, earlier)
        if expect and not self.passwords.shown_in(expect) and "download" not in step.options:
            step.options["expect"] = expect

    def _clicked(self, click: input_events.Clicked) -> None:
        matcher, element = self._matcher(), click.element
        above = [node.element for node in matcher.place(element)[1]]
        usual = click.button == "left" and not click.modifiers
        if usual and element.role.startswith("menuitem") and element.name:
            if element.enabled:
                self._menu(element, above)
            else:
                self._say(f"left out: a click on {element.role}, which is disabled")
            return
        target = None if click.drawn else matcher.target(element)
        if not target and element.handle in self._scrolled:
            self._scrolled.remove(element.handle)
            self._gap("the scrolling before a click by position")
        step = RecordedStep(
            "click", target or matcher.point(element, *click.point), element=element
        )
        if click.button != "left":
            step.options["button"] = click.button
        if click.modifiers:
            step.options["modifiers"] = key_meanings.short_names(click.modifiers)
        step.before, opener = self._screen, self._click
        self._click_before, self._click = opener, step
        if not element.enabled:
            # It may have been enabled since the last look.
            step.doubtful = True
            self._add(step)
        elif usual and element.role in TOGGLES and target:
            self._toggle(element, target)
        elif element.role in FIELDS - TOGGLES and (usual or element.editable):
            self._enter(element, by=step if usual and element.editable else None)
        elif not (opener and self._through(opener, element)):
            sure = element.role in _CLICKABLE or click.inviting
            step.doubtful = not click.drawn and (click.button == "right" or not sure)
            self._add(step)

    def _through(self, opener: RecordedStep, element: Element) -> bool:
        """A click on a field counts if it brought up `element`. True if that settles this one."""
        field, before = opener.element, opener.before
        if not (field and before and self._fields.is_in(field)) or self._leave_field():
            return False
        if any(node.element.handle == element.handle for node, _ in before.walk()):
            return False
        if element.role == "option" and field.role == "combobox" and element.name:
            self._add(RecordedStep("select", opener.target, element.name, element=field))
            return True
        self._recorded.steps.append(opener)
        return False

    def _begin_choice(self, field: Element) -> None:
        self._move_on()
        target = self._matcher().target(field)
        self._choice = Choice(field, target, len(self._recorded.steps)) if target else None

    def _toggle(self, element: Element, target: Target) -> None:
        self._move_on()
        last = self._recorded.last
        is_again = last and last.verb in ("check", "uncheck") and last.acts_on(element)
        if not is_again:
            # A radio button that was chosen already may not be the next time.
            verb = "uncheck" if element.checked and element.role != "radio" else "check"
            self._add(RecordedStep(verb, target, element=element))
        elif last and element.role != "radio":
            self._recorded.drop(last)

    def _menu(self, item: Element, above: list[Element]) -> None:
        path = [each.name for each in (*above, item) if each.role.startswith("menuitem")]
        step, self._browsing = self._browsing, None
        if step is None:
            self._add(step := RecordedStep("menu", value=path), needs_focus=True)
        elif path[1:] or any(each.role == "menubar" for each in above):
            step.value = path
        else:
            step.value = [*step.value, *path]
        step.element, step.before, self._cause = item, self._screen, step
        self._has_copied |= item.name.startswith(("Copy", "Cut"))
        self._browse(step, self._screen)

    def _browse(self, step: RecordedStep, screen: Snapshot) -> None:
        if not self._browsing and step_effects.opened_menu(step, screen):
            self._browsing = step
            self._recorded.tell()
            self._say("  (open)")

    def _pressed(self, focus: Element | None, chord: Chord, *, in_list: bool) -> None:
        if self._browsing and chord.key == "Escape":
            self._recorded.drop(self._browsing)
            self._move_on()
            return
        if key_meanings.is_tab(chord) and self._only_tabs(focus):
            # What an app makes of a text afterwards is not what was entered.
            if focus and focus.role != "combobox" and self._fields.is_in(focus):
                self._leave_field()
            self._moves.add(RecordedStep("press", value=key_meanings.spelled(chord)))
        elif focus and not self._browsing and key_meanings.sets_value(focus, chord):
            if key_meanings.may_do_more(focus, chord, in_list=in_list):
                self._add_doubtful_key(focus, chord)
            else:
                self._enter(focus)
        elif chord.key == input_events.UNKNOWN_KEY:
            self._gap("a key with no known name")
        elif key_meanings.is_paste(chord) and not self._has_copied:
            self._gap("a paste of something that no step copies")
        else:
            self._has_copied |= key_meanings.is_copy(chord)
            self._add_key(focus, chord)

    def _add_doubtful_key(self, focus: Element, chord: Chord) -> None:
        key, target = key_meanings.spelled(chord), self._matcher().target(focus)
        step = RecordedStep("press", target, key, element=focus, doubtful=True)
        self._add(step, needs_focus=not target)
        self._enter_on_list = step if chord.key == "Enter" else None

    def _take_back_enter(self) -> None:
        """It was the start of a choice, and the field's value tells of that."""
        step, self._cause = self._enter_on_list, None
        assert step and step.element
        if step in self._recorded.steps:
            self._recorded.drop(step, quietly=True)
        self._move_on()
        self._fields.enter(step.element, step.target)
        self._moves.note_field_entered()

    def _only_tabs(self, focus: Element | None) -> bool:
        last = self._recorded.last
        by_keys = last and (last.verb == "type" or last.value == "Tab")
        goes_on = by_keys and not self._moves.has_strayed
        return not goes_on and key_meanings.tab_only_moves(focus, self._screen)

    def _add_key(self, focus: Element | None, chord: Chord) -> None:
        target = self._matcher().target(focus) if focus else None
        if focus and target and focus.role in TOGGLES and chord == Chord("Space"):
            self._toggle(focus, target)
            return
        self._move_on()
        last = self._recorded.last
        strayed = self._moves.has_strayed
        in_place = last.acts_on(focus) if last and last.verb == "fill" else not strayed
        if in_place or not (
            input_events.edits_text(chord) or chord.key in ("Enter", "ContextMenu")
        ):
            target = None
        text = " " if chord.key == "Space" and last and last.verb == "type" else chord.key
        if len(text) > 1 or chord.modifiers:
            step = RecordedStep("press", target, key_meanings.spelled(chord), element=focus)
        elif last and last.verb == "type" and in_place and not last.options:
            last.value += text
            self._cause = last
            return
        else:
            step = RecordedStep("type", target, text, element=focus)
        self._add(step, needs_focus=not (target or in_place))

    def _gap(self, what: str) -> None:
        self._move_on()
        self._recorded.gap(what)

    def _uploaded(self, upload: input_events.Uploaded) -> None:
        last, target = self._recorded.last, self._matcher().target(upload.element)
        if last and last.verb in ("click", "press") and last.acts_on(upload.element):
            self._recorded.drop(last)
            self._cause = None
        if not target:
            self._recorded.gap("an upload through an element with no name")
            return
        if caption := upload.element.label:
            target = Target(label=TextMatch(caption)) if not target.within else target
        paths = [path_from(path, self._folder) for path in upload.files]
        self._add(RecordedStep("upload", target, paths if paths[1:] else paths[0]))

    def _amend(self, event: input_events.Event) -> None:
        """Events that tell more about the step before."""
        if isinstance(event, input_events.DialogAnswered | input_events.Downloaded):
            self._leave_field()
        step = self._recorded.last
        if isinstance(event, input_events.DialogAnswered) and not (step and step.takes("dialog")):
            self._gap("the answer to a dialog that no step of its own opened")
        if isinstance(event, input_events.Downloaded) and not (step and step.takes("download")):
            self._gap("a download that no step of its own started")
        if step is None or step is not self._recorded.last:
            return
        match event:
            case input_events.ClickedAgain() if step is self._click and (
                first := self._click_before
            ):
                if first.acts_on(step.element):
                    step.options["clicks"] = first.options.get("clicks", 1) + 1
                    step.before = first.before
                    if first in self._recorded.steps:
                        self._recorded.drop(first, quietly=True)
            case input_events.Dragged() if step is self._click:
                self._dragged(step, event)
            case input_events.DialogAnswered(answer):
                word = "accept" if answer.accept else "dismiss"
                step.options["dialog"] = word if answer.text is None else {"answer": answer.text}
                step.doubtful = False
            case input_events.Downloaded():
                step.options["download"], step.doubtful = "downloads", False

    def _dragged(self, step: RecordedStep, drag: input_events.Dragged) -> None:
        if step.options.keys() & {"button", "modifiers"}:
            self._recorded.drop(step, quietly=True)
            self._gap("a drag with a key held, or with another button than the left")
            return
        matcher = self._matcher()
        named = None if drag.drawn else matcher.target(drag.to)
        goal = named or matcher.point(drag.to, *drag.point)
        step.verb, step.options, step.doubtful = "drag", {"to": goal.to_data()}, False

    def _enter(self, field: Element, by: RecordedStep | None = None) -> None:
        if not self._fields.is_in(field):
            self._move_on()
            self._fields.enter(field, self._matcher().target(field))
            if by:
                self._moves.add(by)
            self._moves.note_field_entered()

    def _leave_field(self) -> bool:
        """Whether it was changed."""
        if changed := self._fields.leave():
            self._moves.note_field_set()
        return changed

    def _add(self, step: RecordedStep, *, needs_focus: bool = False) -> None:
        self._move_on()
        moves = self._moves.take()
        step.before, self._cause = self._screen, step
        self._recorded.steps += [*moves, step] if needs_focus else [step]

    def _move_on(self) -> None:
        """The person has turned to something else, so what was left open is settled."""
        cause, self._cause = self._cause, None
        if cause and cause.doubtful and cause in self._recorded.steps:
            # With no look after it, nothing says that it had no effect.
            cause.doubtful = cause.was_followed
            if cause.doubtful:
                self._recorded.leave_out(cause)
                if not cause.options:
                    self._moves.add(cause)
        self._browsing = self._enter_on_list = None
        self._leave_field()

    def _matcher(self) -> SnapshotMatcher:
        return SnapshotMatcher(
            self._screen, lambda target: not self.passwords.shown_in(target.to_data())
        )
