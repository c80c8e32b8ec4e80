// Reading the fields that a run has set, just before something that could submit them.
// The engine judges the values. This file says what they are once the field has been left.

// A list of suggestions waits this long after its field is left, in case one of them was clicked.
const SUGGESTIONS_LINGER = 300;
const QUIET_AFTER_LEAVING = 40;
const LONGEST_REACTION = 400;
// Pages put work off until the next frames, and a busy machine takes clicks while it draws none.
const FRAMES_AFTER_LEAVING = 3;
const LONGEST_WAIT_FOR_FRAMES = 2000;

/**
 * The field that the runner last gave the focus, and the buttons that were there before. Such a
 * button does not depend on that focus, unlike a suggestion or the tick of an in-place editor.
 * @type {{entry: Element, buttons: WeakSet<Element>} | null}
 */
let entered = null;
let lastReaction = -Infinity;
/** The last leaving of a field, and when the page had drawn its frames after it. */
let leaving = { drawn: Promise.resolve(), drawnAt: -Infinity };
/** @type {WeakMap<EventTarget, number>} */
const leftAt = new WeakMap();
const reactions = new MutationObserver(() => (lastReaction = performance.now()));

/** @param {Event} event */
async function noteLeaving(event) {
  leftAt.set(event.composedPath()[0], performance.now());
  reactions.observe(document, { subtree: true, childList: true, attributes: true });
  const own = (leaving = { drawn: framesDrawn(), drawnAt: Infinity });
  await own.drawn;
  own.drawnAt = performance.now();
  await pause(LONGEST_REACTION);
  if (leaving === own) reactions.disconnect();
}

async function framesDrawn() {
  let frames = 0;
  const count = () => ++frames < FRAMES_AFTER_LEAVING && requestAnimationFrame(count);
  requestAnimationFrame(count);
  // A tab in the background draws no frames, and nor may an iframe that is out of view.
  const patience = window === window.top ? Infinity : performance.now() + LONGEST_WAIT_FOR_FRAMES;
  while (frames < FRAMES_AFTER_LEAVING && !document.hidden && performance.now() < patience)
    await nextFrame();
  // Late frames come back to back, ahead of the timers that the page set in them.
  await pause(0);
}

async function requireFrames() {
  const isDrawn = leaving.drawn.then(() => true);
  if (window !== window.top) await isDrawn;
  else if (!(await Promise.race([isDrawn, pause(LONGEST_WAIT_FOR_FRAMES)])))
    throw notReady("was left, and the page has drawn nothing since, so its value may yet change");
}

/** The leaving has been waited out before a click, so what changes after it is the click's doing. */
const stopWatchingReactions = () => reactions.disconnect();

/** @param {Element} entry */
function noteEntering(entry) {
  // Capturing comes before the page's own listeners on the field, whose changes must be heard.
  entry.addEventListener("blur", noteLeaving, { capture: true });
  if (focusedElement() === entry) return;
  const buttons = [
    ...document.querySelectorAll("button, input, select, textarea, [role=button], [role=combobox]"),
  ];
  const seen = buttons.filter((each) => each.checkVisibility({ visibilityProperty: true }));
  entered = { entry, buttons: new WeakSet(seen) };
}

/**
 * A calendar or a list that opened over a control when a field was entered closes when it is left.
 * @param {Element} element
 * @param {Element | null} cover
 */
function makeWayFor(element, cover) {
  const entry = /** @type {HTMLElement | undefined} */ (entered?.entry);
  const isOwnPopup = cover && entry && entry !== element && belongsToEntering(cover, entry);
  if (isOwnPopup && entry === focusedElement() && entered.buttons.has(element)) entry.blur();
}

/** @param {number} number */
function setFieldOf(number) {
  const element = numbered.get(number)?.deref();
  return element?.isConnected && isShown(frontOf(element) ?? element) ? element : null;
}

/** @param {Element} field */
function fieldState(field) {
  const entry = textEntryOf(field) ?? field;
  const value = chosenText(field) ?? exactValue(entry);
  return {
    value: isPassword(entry) && value ? null : value,
    checked: checkedOf(field),
    mixed: isMixed(field),
    focused: isInside(focusedElement(), field),
    placeholder: `${segmentsOf(field).map(segmentKind).join("/")} ${placeholderOf(entry)} ${nameOf(field)}`,
    typed: isTypedInto(entry),
    unchosen: isUnchosen(entry) || isUnmatched(entry),
  };
}

/** @param {(Element | null)[]} fields */
const fieldStates = (fields) =>
  fields.map((field) => (field?.isConnected ? fieldState(field) : null));

/**
 * Gives the page time to answer the leaving of a field, if there is a sign that it will.
 * @param {(Element | null)[]} fields
 */
async function awaitReaction(fields) {
  const entries = fields.flatMap((field) => (field ? [textEntryOf(field) ?? field] : []));
  const left = (/** @type {Element[]} */ some) =>
    Math.max(...some.map((entry) => leftAt.get(entry) ?? -Infinity));
  // A framework answers in a microtask of its own, and the observer hears of that in a later one.
  if (performance.now() < left(entries) + LONGEST_REACTION) await pause(0);
  const hasReacted = lastReaction >= left(entries);
  if (hasReacted) await requireFrames();
  const start = hasReacted ? Math.min(leaving.drawnAt, performance.now()) : left(entries);
  const latest = start + LONGEST_REACTION;
  const lingering = left(entries.filter(isTypedInto)) + SUGGESTIONS_LINGER;
  const until = () => Math.min(latest, Math.max(lingering, lastReaction + QUIET_AFTER_LEAVING));
  while (performance.now() < until()) await nextFrame();
  forget();
}

/**
 * @param {number[]} fieldNumbers
 * @param {{button: number | null, final: boolean, ends: boolean} | null} next What comes next.
 */
async function readFields(fieldNumbers, next) {
  const fields = fieldNumbers.map(setFieldOf);
  if (!next) return fieldStates(fields);
  const focused = focusedElement();
  if (fields.some((field) => field && isInside(focused, field))) {
    const button = next.button && numbered.get(next.button)?.deref();
    const saves = button && (next.final || button.type === "submit");
    if (saves && entered?.entry === focused && entered?.buttons.has(button))
      button.focus({ preventScroll: true });
    else if (next.ends && isTypedInto(focused)) /** @type {HTMLElement} */ (focused).blur();
  }
  await awaitReaction(fields);
  const states = fieldStates(fieldNumbers.map(setFieldOf));
  lastRead = new Map(fieldNumbers.map((number, at) => [number, JSON.stringify(states[at])]));
  return states;
}

/**
 * The states that the engine judged last.
 * @type {Map<number, string>}
 */
let lastRead = new Map();

/**
 * Whether a press on `target` would leave no field, and the fields are as they were judged. Then
 * there is nothing to read between the press and the release.
 * @param {Element} target
 * @param {(number | null)[]} fieldNumbers Null stands for a field in another document.
 */
function needsNoWatch(target, fieldNumbers) {
  if (focusedElement() !== target || fieldNumbers.includes(null)) return false;
  const states = fieldStates(fieldNumbers.map(setFieldOf));
  return fieldNumbers.every((number, at) => lastRead.get(number) === JSON.stringify(states[at]));
}

/**
 * Whether a click on `target` is part of entering `field`, as on a suggestion or a calendar's day.
 * @param {Element} target
 * @param {Element} field
 */
function belongsToEntering(target, field) {
  if (entered?.buttons.has(target)) return false;
  const entry = textEntryOf(field) ?? field;
  const floating = closest(target, (up) => /absolute|fixed/.test(styleOf(up).position));
  const typed = fold(normalize(entry.value ?? ""));
  return (
    (!!floating && !isInside(field, floating)) ||
    popupsOf(field).some((popup) => isInside(target, popup)) ||
    (/\p{L}/u.test(typed) && fold(textOf(target)).includes(typed))
  );
}

/** @type {(() => Promise<unknown[]>) | null} */
let afterPress = null;
/** @type {(() => boolean) | null} */
let hasChangedSincePress = null;

/**
 * Follows the fields through the press of a mouse button. What the press itself does to a field,
 * as a stepper's arrow would, is meant by the recipe. What leaving the field does to it is not.
 * @param {Element} target
 * @param {number[]} fieldNumbers
 * @param {AbortSignal} signal
 */
function followPress(target, fieldNumbers, signal) {
  const fields = fieldNumbers.map(setFieldOf);
  const values = () => fields.map((field) => field && rawValueOf(field));
  const current = fields.find((field) => field && isInside(focusedElement(), field));
  const isEntering = !!current && belongsToEntering(target, current);
  if (current && isEntering) noteChoiceMade(current);
  const [before, valuesBefore] = [fieldStates(fields), values()];
  let valuesOnLeaving = /** @type {unknown[] | null} */ (null);
  for (const type of ["change", "blur"])
    addEventListener(type, () => (valuesOnLeaving ??= values()), { capture: true, signal });
  afterPress = async () => {
    if (isEntering) return fields.map(() => null);
    if (!valuesOnLeaving && current) return before;
    await awaitReaction(fields);
    const [left, judged] = [valuesOnLeaving ?? values(), JSON.stringify(values())];
    hasChangedSincePress = () => JSON.stringify(values()) !== judged;
    return fieldStates(fieldNumbers.map(setFieldOf)).map((state, index) =>
      state?.focused || left[index] !== valuesBefore[index] ? before[index] : state,
    );
  };
}

/** @param {Element} field */
const rawValueOf = (field) =>
  TOGGLES.has(roleOf(field)) ? checkedOf(field) : (textEntryOf(field) ?? field).value;

const fieldsAfterPress = () => afterPress?.() ?? null;

/** @type {{resume: (() => void) | null, listeners: AbortController} | null} */
let heldSubmission = null;

/**
 * Enter lets a field tidy its value and then submits the form, in one go. If a value changes on the
 * way, the submission is held back until the new value has been judged.
 * @param {number[]} fieldNumbers
 */
function holdSubmission(fieldNumbers) {
  const fields = fieldNumbers.map(setFieldOf).filter(Boolean);
  const before = new Map(fields.map((field) => [field, rawValueOf(field)]));
  const typed = fields
    .map((field) => textEntryOf(field) ?? field)
    .filter(isTypedInto)
    .map((entry) => ({ entry, typing: typedInto.get(entry), text: entry.value }));
  const state = {
    resume: /** @type {(() => void) | null} */ (null),
    listeners: new AbortController(),
  };
  const signal = AbortSignal.any([state.listeners.signal, AbortSignal.timeout(5000)]);
  // A field that the key itself empties has handed its text over, and a list has taken its choice.
  const excuse = () => {
    for (const field of fields)
      if (rawValueOf(field) === "" || roleOf(field) === "combobox") before.delete(field);
  };
  const hold = (/** @type {any} */ event) => {
    const { target, submitter } = event;
    const isSubmission = event.type === "submit" || (event.isTrusted && target.type === "submit");
    if (!isSubmission) return;
    // An Enter that goes on to submit the form has picked no suggestion.
    const unpicked = typed.filter(({ entry, text }) => entry.value === text);
    for (const { entry, typing } of unpicked) typedInto.set(entry, typing);
    const unchosen = unpicked.filter(({ entry }) => isUnchosen(entry) || isUnmatched(entry));
    for (const { entry } of unchosen) entry.blur();
    const isSame = [...before].every(([field, was]) => rawValueOf(field) === was);
    if (isSame && !unchosen.length) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    state.resume = () =>
      event.type === "submit" ? target.requestSubmit(submitter) : target.click();
  };
  addEventListener("keypress", excuse, { capture: true, signal });
  for (const type of ["click", "submit"]) addEventListener(type, hold, { capture: true, signal });
  heldSubmission = state;
}

/** Whether a submission was held back. */
function stopHolding() {
  heldSubmission?.listeners.abort();
  return !!heldSubmission?.resume;
}

function resumeSubmission() {
  heldSubmission?.resume?.();
  heldSubmission = null;
}
