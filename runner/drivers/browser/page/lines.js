// The rows of a table or list as a person sees them, and the room kept for those that are not drawn.

/**
 * One row. A grid with pinned columns draws it in several parts.
 * @typedef {object} Line
 * @property {Element[]} parts
 * @property {number} top
 * @property {number} bottom
 * @property {number} index Its aria-rowindex, or 0.
 * @property {boolean} pinned It stays in place while the others scroll.
 */

const CELLS = words("cell columnheader rowheader");
/** @param {Element} element */
const isTable = (element) => roleOf(element) === "table" || element.localName === "table";
/** @param {Element} element */
const isRow = (element) => roleOf(element) === "row" || element.localName === "tr";
/** @param {Element} element */
const isCell = (element) =>
  CELLS.has(roleOf(element)) || element.localName === "td" || element.localName === "th";
/** @param {Element} element */
const elementsIn = (element) => drawnChildren(element).filter(isElement);
/** @param {Element} element */
const hasText = (element) => /\S/.test(rawText(element));
/** @type {(element: Element, name: string) => number} */
const ariaNumber = (element, name) => Number(element.getAttribute(`aria-${name}`)) || 0;

/**
 * The outermost parts of one kind, which leaves out those of a table inside a cell.
 * @param {Element} element
 * @param {(part: Element) => boolean} isPart
 * @param {Element[]} parts
 */
function partsOf(element, isPart, parts = []) {
  for (const child of elementsIn(element)) {
    if (isPart(child)) parts.push(child);
    else partsOf(child, isPart, parts);
  }
  return parts;
}

/**
 * A row's cells. Where they have no role, they are its children.
 * @param {Element} row
 */
function cellsOf(row) {
  const cells = partsOf(row, isCell);
  if (cells.length || !hasText(row)) return cells;
  return elementsIn(row).length ? elementsIn(row) : [row];
}

/**
 * The rows that are drawn, without those that only keep room or measure columns.
 * @param {Element} element
 */
function rowsIn(element) {
  /** @param {Element} row */
  const isSpacer = (row) => {
    if (hasText(row)) return false;
    const cells = cellsOf(row);
    const height = Math.max(rectOf(row).height, ...cells.map((cell) => rectOf(cell).height));
    if (!cells.length || height < 2 || row.getAttribute("aria-hidden") === "true") return true;
    const isSized = [row, cells[0]].some(hasSetHeight) && (cells.length === 1 || height > 100);
    return (isSized || height > 200) && !cells.some(cellText);
  };
  /** @param {Element} part */
  const holdsCells = (part) => isRow(part) || elementsIn(part).some(isCell);
  return partsOf(element, holdsCells).filter(
    (row) => styleOf(row).visibility === "visible" && !isSpacer(row),
  );
}

/**
 * Scripts keep room by writing sizes into `style`.
 * @param {Element} element
 */
const hasSetHeight = (element) =>
  /(^|[; ])((min-)?height|padding(-top|-bottom)?|flex-basis|grid-template-rows):[^;]*\dpx/.test(
    element.getAttribute("style") ?? "",
  );

const windowPane = () => document.scrollingElement ?? document.documentElement;

/**
 * What scrolls an element. A pane with scroll bars of its own making has `overflow: hidden`.
 * @param {Element} element
 * @param {"x" | "y"} axis
 * @returns {Element}
 */
function paneOf(element, axis = "y") {
  /** @param {Element} up */
  const scrolls = (up) => {
    const overflow = axis === "y" ? styleOf(up).overflowY : styleOf(up).overflowX;
    if (overflow === "visible" || overflow === "clip") return false;
    if (up === document.body && styleOf(document.documentElement).overflow === "visible")
      return false;
    return (axis === "y" ? up.scrollHeight - up.clientHeight : up.scrollWidth - up.clientWidth) > 8;
  };
  const pane = closest(parentOf(element), scrolls);
  return pane && pane !== document.documentElement ? pane : windowPane();
}

/** @param {Element} pane */
function viewOf(pane) {
  const top = pane === windowPane() ? 0 : rectOf(pane).top + pane.clientTop;
  return { top, bottom: top + (pane === windowPane() ? innerHeight : pane.clientHeight) };
}

/**
 * The pane of a table's body, which its header and its totals may be outside of.
 * @param {Element[]} rows
 */
function paneOfRows(rows) {
  const panes = [...new Set([0.5, 0.75, 1].map((at) => rows[Math.floor(at * (rows.length - 1))]))];
  return least(
    panes.map((row) => paneOf(row)),
    (/** @type {Element} */ pane) => -depthOf(pane),
  );
}
/** @type {(element: Element | null) => number} */
const depthOf = (element) => (element ? depthOf(parentOf(element)) + 1 : 0);

/** @param {Element} element */
function sticks(element) {
  const { position, top, bottom } = styleOf(element);
  return position === "sticky" && (top !== "auto" || bottom !== "auto");
}

/**
 * Rows from top to bottom, with the parts of each joined.
 * @param {Element[]} rows
 * @param {Element} pane
 * @returns {Line[]}
 */
function linesOf(rows, pane) {
  const view = viewOf(pane);
  /** @type {Map<string, Line>} */
  const known = new Map();
  /** @type {Line[]} */
  const lines = [];
  for (const row of rows) {
    const { top, bottom } = rectOf(row);
    const index = ariaNumber(row, "rowindex");
    const pinned = isPinned(row, pane);
    const key = `${pinned} ${index} ${Math.round(top)}`;
    const twin = known.get(key);
    if (twin && (index || (bottom > top && parentOf(twin.parts[0]) !== parentOf(row)))) {
      twin.parts.push(row);
    } else {
      known.set(key, { parts: [row], top, bottom, index, pinned });
      lines.push(/** @type {Line} */ (known.get(key)));
    }
  }
  const moving = lines.filter((line) => !line.pinned).sort((a, b) => a.top - b.top);
  const still = lines.filter((line) => line.pinned).sort((a, b) => a.top - b.top);
  // Rows that have scrolled away lie beyond the pinned ones.
  const [top, bottom] = [moving[0]?.top ?? view.top, moving.at(-1)?.bottom ?? view.bottom];
  /** @type {(y: number) => number} */
  const clamp = (y) => Math.min(Math.max(y, view.top), view.bottom);
  const middle = (clamp(top) + clamp(bottom)) / 2;
  /** @param {Line} line */
  const isAbove = ({ parts: [row], top }) =>
    cellsOf(row).some((cell) => roleOf(cell) === "columnheader") && !row.closest("tfoot")
      ? true
      : top < middle;
  return [...still.filter(isAbove), ...moving, ...still.filter((line) => !isAbove(line))];
}

/** @type {(row: Element, pane: Element) => boolean} */
function isPinned(row, pane) {
  if (row.firstElementChild && sticks(row.firstElementChild)) return true;
  // A whole body may be held in view while a script moves the rows inside it.
  const holder = closest(row, (up) => up === pane || (sticks(up) && isShort(up, pane)));
  return holder !== pane && (!!holder || pane !== windowPane());
}
/** @type {(element: Element, pane: Element) => boolean} */
const isShort = (element, pane) => rectOf(element).height < 0.6 * pane.clientHeight;

/** @param {Line[]} lines */
const lineHeight = (lines) =>
  Math.max(8, lines.map((line) => line.bottom - line.top).sort((a, b) => a - b)[lines.length >> 1]);

/**
 * The lines in view and those that adjoin them. A grid may also keep its focused row, far away.
 * @param {Line[]} lines
 * @param {Element} pane
 */
function runInView(lines, pane) {
  const moving = lines.filter((line) => !line.pinned);
  const view = viewOf(pane);
  let first = moving.findIndex((line) => line.bottom > view.top);
  let last = moving.findLastIndex((line) => line.top < view.bottom);
  if (first < 0 || last < first) return moving;
  const widest = 0.9 * lineHeight(moving);
  /** @param {number} at */
  const adjoins = (at) =>
    moving[at + 1].top - moving[at].bottom < widest || isFlowing(moving[at], moving[at + 1]);
  while (first > 0 && adjoins(first - 1)) first--;
  while (last < moving.length - 1 && adjoins(last)) last++;
  return moving.slice(first, last + 1);
}

/** @type {(a: Line, b: Line) => boolean} */
const isFlowing = ({ parts: [a] }, { parts: [b] }) =>
  a.nextElementSibling === b &&
  [a, b].every((row) => styleOf(row).position !== "absolute" && styleOf(row).transform === "none");

// Less empty room than this may be a margin, unless a script has set it.
const WIDEST_MARGIN = 300;

/**
 * How much empty room is kept above and below some lines, if a row would fit in it.
 * @param {Line[]} lines
 * @param {Element} pane
 * @param {boolean} isVirtual It is known to be, so room that is in view is waiting for its rows.
 */
function roomAround(lines, pane, isVirtual = false) {
  const run = runInView(lines, pane);
  if (!run.length) return { above: 0, below: 0 };
  const rows = lines.flatMap((line) => line.parts);
  const own = new Set([...rows, ...ancestorsOf(rows)]);
  const view = viewOf(pane);
  // A header that scrolls with the rows stands above the room, and totals below it.
  const body = run.filter(({ parts: [row] }) => !isHeaderOrFooter(row));
  const [first, last] = [body[0] ?? run[0], body.at(-1) ?? run[run.length - 1]];
  const pinned = lines.filter((line) => !body.includes(line) && isHeaderOrFooter(line.parts[0]));
  /** @param {Line[]} some */
  const heightOf = (some) => some.reduce((sum, line) => sum + line.bottom - line.top, 0);

  /** @type {(line: Line, sign: 1 | -1) => number} Downwards for 1, and upwards for -1. */
  const roomBeyond = (line, sign) => {
    /** @type {(box: {top: number, bottom: number}) => number} */
    const far = (box) => (sign > 0 ? box.bottom : -box.top);
    /** @type {(box: {top: number, bottom: number}) => number} */
    const near = (box) => (sign > 0 ? box.top : -box.bottom);
    const edge = far(line);
    const taken = pinned.filter((each) => lines.indexOf(each) * sign > lines.indexOf(line) * sign);
    let [limit, room] = [Infinity, 0];
    for (let holder = parentOf(line.parts[0]); holder; holder = parentOf(holder)) {
      const others = elementsIn(holder).filter((child) => !own.has(child));
      for (const other of others.filter((each) => hasText(each) && !sticks(each)))
        if (far(rectOf(other)) > edge + 1) limit = Math.min(limit, near(rectOf(other)));
      const top = holder === pane ? view.top - pane.scrollTop : rectOf(holder).top;
      const height = holder === pane ? pane.scrollHeight : rectOf(holder).height;
      const end = Math.min(limit, far({ top, bottom: top + height }));
      const held = taken.filter(({ parts: [row] }) => isInside(row, holder));
      const empty = end - edge - heightOf(held);
      const isKept =
        (holder !== pane && hasSetHeight(holder)) ||
        others.some((other) => !hasText(other) && subtree(other).some(hasSetHeight)) ||
        /grid-template-rows/.test(holder.getAttribute("style") ?? "") ||
        (pane !== windowPane() && holder === pane && empty > WIDEST_MARGIN);
      // In the window, rows that end within view have simply ended.
      const isCutOff =
        pane !== windowPane() ||
        edge >= far(view) - 1 ||
        styleOf(line.parts[0]).position === "absolute";
      const overflows = end > far(view) + 1 || height > view.bottom - view.top + 1;
      if (isKept && (isVirtual || (isCutOff && overflows))) room = Math.max(room, empty);
      if (holder === pane || limit <= edge) break;
    }
    return room >= 0.9 * lineHeight(run) ? room : 0;
  };
  return { above: roomBeyond(first, -1), below: roomBeyond(last, 1) };
}

/** @param {Element} row */
const isHeaderOrFooter = (row) =>
  ["thead", "tfoot"].includes(parentOf(row).localName) ||
  (isRow(row) && cellsOf(row).some((cell) => cell.getAttribute("role") === "columnheader"));

/**
 * The first blocks inside an element that stand one below another, as the items of a list do.
 * @param {Element} element
 * @returns {Element[]}
 */
function stackIn(element) {
  const blocks = elementsIn(element).filter(hasText);
  const tops = new Set(blocks.map((block) => Math.round(rectOf(block).top)));
  const alike = blocks.filter((block) => block.localName === blocks[blocks.length >> 1].localName);
  const tallest = least(blocks, (/** @type {Element} */ block) => -rectOf(block).height);
  const inner = tallest && blocks.length < 4 ? stackIn(tallest) : [];
  if (inner.length > blocks.length) return inner;
  return tops.size > 1 && alike.length > 1 ? blocks : inner;
}
