// Finding the point at which a click reaches an element, and making sure that it did.

function canScroll(element, axis) {
  const { overflowX, overflowY } = styleOf(element);
  const room =
    axis === "x"
      ? element.scrollWidth - element.clientWidth
      : element.scrollHeight - element.clientHeight;
  return (
    room > 1 &&
    element !== document.scrollingElement &&
    /auto|scroll/.test(axis === "x" ? overflowX : overflowY)
  );
}

function reveal(element, block = "center") {
  element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
  forget();
}

function scroll(number, direction, amount) {
  const axis = direction === "left" || direction === "right" ? "x" : "y";
  const scrolls = (element) => canScroll(element, axis);
  const area = (element) => element.clientWidth * element.clientHeight;
  const largestIn = (root) =>
    least(
      subtree(root).filter((each) => scrolls(each) && isDrawn(each)),
      (each) => -area(each),
    );
  const page = document.scrollingElement ?? document.documentElement;
  const pageScrolls =
    axis === "x" ? page.scrollWidth > page.clientWidth : page.scrollHeight > page.clientHeight;
  const element = number ? elementOf(number) : null;
  const inner = element
    ? scrolls(element)
      ? element
      : (largestIn(element) ?? closest(element, scrolls))
    : (!pageScrolls || searchRoot() !== document.documentElement) && largestIn(searchRoot());
  const scroller = inner || page;
  const pages = direction === "up" || direction === "left" ? -amount : amount;
  const by =
    axis === "x" ? { left: pages * scroller.clientWidth } : { top: pages * scroller.clientHeight };
  scroller.scrollBy({ ...by, behavior: "instant" });
  return nextFrame().then(() => null);
}

const LARGEST_TICK_BOX = 64 * 48;

function reaches(hit, element) {
  if (!hit) return false;
  if (
    isInside(hit, element) ||
    labelsOf(element).some(
      (label) => isInside(hit, label) && !closest(hit, (up) => up.localName === "a"),
    )
  )
    return true;
  // A tick box drawn over its own input.
  if (["checkbox", "radio"].includes(inputType(element))) {
    const { width, height } = rectOf(hit);
    return isInside(hit, parentOf(element)) && !isControl(hit) && width * height < LARGEST_TICK_BOX;
  }
  // Its crosses would remove values.
  if (faceOf(element))
    return isInside(hit, faceOf(element)) && !/^[×✕✖]$/.test(textOf(hit)) && !hit.closest("svg");
  // An icon that lets clicks through to its button.
  if (styleOf(element).pointerEvents === "none" && !isControl(element))
    return isInside(element, hit) && !!closest(hit, isControl);
  return false;
}

const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.1, 0.1],
  [0.9, 0.9],
  [0.9, 0.1],
  [0.1, 0.9],
];

function* pointsOn(element, at) {
  const whole = rectOf(element);
  if (at) {
    const inside = (share, size) => Math.min(Math.max(share * size, 0.5), size - 1);
    return yield [whole.x + inside(at[0], whole.width), whole.y + inside(at[1], whole.height)];
  }
  // An open branch of a tree or menu is mostly its children; its own line comes first.
  const line =
    ["treeitem", "menuitem"].includes(roleOf(element)) &&
    element.querySelector("[role=group], [role=menu]") &&
    firstRun(element);
  let rects = [...(line ? [rectOf(line)] : []), ...element.getClientRects()].filter(hasArea);
  if (!rects.length) rects = subtree(element).map(rectOf).filter(hasArea);
  for (const rect of rects.slice(0, 5)) {
    const [left, top] = [Math.max(rect.left, 0), Math.max(rect.top, 0)];
    const [width, height] = [
      Math.min(rect.right, innerWidth) - left,
      Math.min(rect.bottom, innerHeight) - top,
    ];
    if (width > 0 && height > 0)
      for (const [x, y] of SPOTS) yield [left + x * width, top + y * height];
  }
}

function firstRun(element) {
  for (const node of drawnChildren(element)) {
    const run = isText(node) ? node.data.trim() && node : firstRun(node);
    if (run) return run;
  }
  return null;
}

// A point that reaches the element, or else what is in the way.
function probe(element, at) {
  let cover = null;
  let shared = null;
  for (const surface of [element, standInOf(element)].filter((each) => each && isDrawn(each))) {
    for (const point of pointsOn(surface, at)) {
      const hit = elementFromPoint(...point);
      if (!reaches(hit, element)) cover ??= hit;
      // The middle of a row may be its Delete button.
      else if (
        !at &&
        closest(hit, (up) => up === element || isControl(up)) !== element &&
        isInside(hit, element) &&
        !isControl(element)
      )
        shared ??= { point };
      else return { point };
    }
  }
  return shared ?? { cover };
}

function probeScrolling(element, at) {
  let found = probe(element, at);
  for (const block of ["center", "end", "start"]) {
    if (found.point) break;
    reveal(faceOf(element) ?? (isDrawn(element) ? element : standInOf(element)), block);
    found = probe(element, at);
  }
  return found;
}

function coveredBy(cover) {
  if (!cover) return notReady("is outside the window and cannot be scrolled into it");
  const part = closest(cover, (each) => roleOf(each) === "dialog") ?? cover;
  const title = (nameOf(part) || textOf(part)).slice(0, 200);
  const id = idsOf(part)[0] ? `#${idsOf(part)[0]}` : "";
  return notReady(
    `is covered by ${roleOf(part) === "generic" ? `<${part.localName}${id}>` : roleOf(part)}${title && title.length < 200 ? ` ${JSON.stringify(title)}` : ""}`,
  );
}

async function holdStill(element) {
  const place = () => JSON.stringify(element.getBoundingClientRect());
  const before = place();
  for (let frame = 0; frame < 2; frame++) {
    await nextFrame();
    if (place() !== before) throw notReady("is still moving");
  }
  forget();
}

// The element, if it is still what was found and can be acted on.
function usable({ number, role, name, text, enabled, hidden }) {
  const element = elementOf(number);
  if (!number) return element;
  if (isLoading() && performance.now() < LOADING_PATIENCE)
    throw notReady("is on a page that is still loading");
  if (role && (roleOf(element) !== role || nameOf(element) !== name))
    throw notReady("has changed since it was found");
  if (text && textOf(element) !== text) throw notReady("has changed since it was found");
  if (!isShown(element) && !(hidden && inputType(element) === "file"))
    throw notReady("is not displayed");
  if (enabled && !isEnabled(element)) throw notReady("is disabled");
  return element;
}

async function aim(request) {
  const element = usable(request);
  if (!request.number) {
    const [x, y] = request.at ?? [0.5, 0.5];
    return [Math.min(x * innerWidth, innerWidth - 1), Math.min(y * innerHeight, innerHeight - 1)];
  }
  // What is being dragged may be in the way, and that is no obstacle.
  if (request.through) {
    reveal(element);
    return pointsOn(element, request.at).next().value;
  }
  const moving = request.still && mayBeMoving();
  let found = probeScrolling(element, request.at);
  if (moving) {
    await holdStill(element);
    found = probe(element, request.at);
  }
  if (!found.point) {
    makeWayFor(element, found.cover);
    throw coveredBy(found.cover);
  }
  if (!request.guard) return found.point;
  const watched = guard(element, request.fields);
  return [...found.point, { watched, detour: detour(element, found.point) }];
}

// A list that opened under the resting pointer may choose the entry there unless the pointer first
// stirs on it, as a hand's would. Gives that entry's offset from the point, if there is one.
function detour(element, [x, y]) {
  const list = closest(element, (up) => ["list", "listbox", "menu"].includes(roleOf(up)));
  const resting = list && [...list.querySelectorAll(":hover")].at(-1);
  if (!resting || isInside(resting, element) || isInside(element, resting)) return [];
  const { point } = probe(resting, null);
  return point ? [point[0] - x, point[1] - y] : [];
}

function pointInView(number, at) {
  return number ? (probe(elementOf(number), at).point ?? null) : aim({ number, at });
}

// Carries a point of a frame out into this document, scrolling until it can be seen.
async function aimThrough(number, [x, y], settle) {
  const frame = elementOf(number);
  const outer = () => {
    const [left, top, scale] = frameOrigin(frame);
    return [left + x * scale, top + y * scale];
  };
  if (elementFromPoint(...outer()) !== frame) {
    reveal(frame, "nearest");
    if (!elementFromPoint(...outer()))
      scrollBy({ top: outer()[1] - innerHeight / 2, behavior: "instant" });
    forget();
    settle = true;
  }
  // The browser sends input to a frame by where it last drew it.
  if (settle) await holdStill(frame);
  const hit = elementFromPoint(...outer());
  if (hit !== frame) throw coveredBy(hit);
  return outer();
}

// If something slips under the pointer between aiming and pressing, the page does not get the click.
const PRESS_EVENTS = words(
  "pointerdown mousedown pointerup mouseup click dblclick auxclick contextmenu",
);
let guarded = null;

// A control that has become chosen or expanded has acted on the press itself.
const awaitsClick = (control) =>
  ["button", "link", ...OPTION_ROLES].includes(roleOf(control)) &&
  !isChosen(control) &&
  !isExpanded(control);

// Says whether the fields must be read between the press and the release.
function guard(element, fields) {
  release();
  const text = element.textContent;
  const isTwin = (each) =>
    !element.isConnected && each.localName === element.localName && each.textContent === text;
  const watched = !!fields && !needsNoWatch(element, fields);
  const state = { element, missed: null, withheld: null, listeners: new AbortController() };
  const check = (event) => {
    if (!event.isTrusted) return;
    forget();
    const hit = event.composedPath().find((node) => node instanceof Element);
    // If a field has changed since the aim, the next attempt watches it.
    state.missed ??=
      !reaches(hit, element) || (!!fields && !watched && !needsNoWatch(element, fields));
    // Decided once, since the first event of the release may itself reset the form.
    if (event.type === "pointerup") state.withheld ??= !!hasChangedSincePress?.();
    if (event.type === "click" && fields) stopWatchingReactions();
    if (event.type === "pointerdown") state.pressed = hit;
    // A browser makes no click if what was pressed is gone by the release.
    if (event.type === "pointerup" && state.pressed && !state.pressed.isConnected) {
      const twin = closest(hit, isTwin);
      state.redrawn = !!twin && awaitsClick(twin);
      noteLostClick(element);
    }
    if (event.type === "click" && reaches(hit, element)) noteClick(element);
    if (!state.missed && !state.withheld) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    // A page's own listeners on the window come before this one, so the click is led away as well.
    if (event.type === "pointerdown") document.documentElement.setPointerCapture(event.pointerId);
  };
  const signal = AbortSignal.any([state.listeners.signal, AbortSignal.timeout(5000)]);
  for (const type of PRESS_EVENTS) addEventListener(type, check, { capture: true, signal });
  if (watched) followPress(element, fields, signal);
  guarded = state;
  return watched;
}

// Keeps the release of a button that is already down from the page, so that it makes no click.
function withhold() {
  if (!guarded || guarded.missed) return;
  // On a slow page, the first guard may have run out.
  guard(guarded.element);
  guarded.withheld = true;
}

// Why the page got no click, if that is known: "missed", "withheld" or "redrawn".
function release() {
  const reason = ["missed", "withheld", "redrawn"].find((each) => guarded?.[each]) ?? null;
  afterPress = hasChangedSincePress = null;
  guarded?.listeners.abort();
  guarded = null;
  return reason;
}

// Brings an element into view for a picture.
function show(number) {
  const element = elementOf(number);
  reveal(element, "nearest");
  return boxOf(element);
}
