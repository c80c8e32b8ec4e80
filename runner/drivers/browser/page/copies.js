// Copies of rows and cells, which outlast the elements that a virtual grid drops.

/**
 * @typedef {object} CellCopy
 * @property {string} text
 * @property {string} title Its text as the name of a column.
 * @property {string} role
 * @property {number} column Its aria-colindex, or 0.
 * @property {number} wide
 * @property {number} high
 * @property {number} left
 * @property {number} right
 * @property {boolean} bold
 *
 * @typedef {object} RowCopy
 * @property {CellCopy[]} cells
 * @property {number} index Its aria-rowindex, or 0.
 * @property {Element} group What holds it. A cell spans rows only within one group.
 * @property {Element | null} table The HTML table that lays it out, if one does.
 * @property {string} colours
 * @property {boolean} filters It holds fields and no text.
 *
 * @typedef {(CellCopy | undefined)[]} Slots
 */

/** @type {(cell: Element, axis: "col" | "row") => number} */
const spanOf = (cell, axis) =>
  cell instanceof HTMLTableCellElement && cell.hasAttribute(`${axis}span`)
    ? cell[`${axis}Span`]
    : ariaNumber(cell, `${axis}span`) || 1;

/** @param {Element} cell */
function isBoldText(cell) {
  const run = firstRun(cell);
  return !!run && Number(styleOf(parentOf(run)).fontWeight) >= 600;
}

/**
 * @param {Element} cell
 * @param {boolean} mayBeHeader
 * @returns {CellCopy[]} Several, for a header that holds the headers of its group.
 */
function copyCell(cell, mayBeHeader) {
  const role = CELLS.has(roleOf(cell)) ? roleOf(cell) : "cell";
  const isHeader = role === "columnheader";
  const text = cellText(cell);
  const title = isHeader || mayBeHeader ? headerText(cell) : text;
  const inner = isHeader ? partsOf(cell, (part) => part.getAttribute("role") === role) : [];
  if (inner.length) {
    const copies = inner.flatMap((each) => copyCell(each, true));
    return copies.map((copy) => ({ ...copy, title: `${title} ${copy.title}`.trim() }));
  }
  const { left, right } = rectOf(cell);
  const [wide, high] = [spanOf(cell, "col"), spanOf(cell, "row")];
  const column = ariaNumber(cell, "colindex");
  return [{ text, title, role, column, wide, high, left, right, bold: isBoldText(cell) }];
}

/**
 * @param {Line} line
 * @param {number} position Among the lines that were drawn with it.
 * @returns {RowCopy}
 */
function copyLine({ parts, index }, position) {
  const [row] = parts;
  const cells = parts.flatMap(cellsOf);
  const isLaidOut =
    parts.length === 1 &&
    displayOf(row) === "table-row" &&
    cells.every((cell) => displayOf(cell) === "table-cell");
  // A sticky cell is drawn over those that scroll by, which says nothing of its column.
  const isSideBySide = cells.every(
    (cell) => styleOf(cell).position !== "sticky" && shareLine(rectOf(cell), rectOf(cells[0])),
  );
  const sign = styleOf(row).direction === "rtl" ? -1 : 1;
  if (!isLaidOut && isSideBySide) cells.sort((a, b) => sign * (rectOf(a).left - rectOf(b).left));
  const group = parentOf(row);
  return {
    cells: cells.flatMap((cell) => copyCell(cell, position < 2 || group.localName === "thead")),
    index,
    group,
    table: isLaidOut ? row.closest("table") : null,
    colours: [row, cells[0]].map((each) => styleOf(each).backgroundColor).join(),
    filters: !parts.some(hasText) && parts.flatMap(subtree).some(isField),
  };
}

/**
 * Header rows that the page keeps but does not show.
 * @param {Element} table
 * @returns {RowCopy[]}
 */
function hiddenHeaderOf(table) {
  const all = subtree(table).filter((row) => isRow(row) && closest(row, isTable) === table);
  /** @param {Element} row */
  const cellsIn = (row) =>
    [...row.children].filter((cell) => isCell(cell) && displayOf(cell) !== "none");
  /** @param {Element} row */
  const isHeader = (row) =>
    parentOf(row).localName === "thead" ||
    cellsIn(row).every((cell) => roleOf(cell) === "columnheader");
  const end = all.findIndex((row) => !isHeader(row));
  const shown = new Set(rowsIn(table));
  return all
    .slice(0, Math.max(end, 0))
    .filter((row) => !shown.has(row) && cellsIn(row).length)
    .map((row) => ({
      cells: cellsIn(row).map((cell) => {
        const text = normalize(cell.textContent ?? "");
        const [wide, high] = [spanOf(cell, "col"), spanOf(cell, "row")];
        return {
          text,
          title: text,
          role: "columnheader",
          column: 0,
          wide,
          high,
          left: 0,
          right: 0,
          bold: true,
        };
      }),
      index: 0,
      group: parentOf(row),
      table: row.closest("table"),
      colours: "",
      filters: false,
    }));
}
