// Which rows or cells of a table name the others.

const FIGURE = /^\P{L}*\d\P{L}*$/u;

/** @param {RowCopy} row */
const isTitleRow = (row) => row.cells.length === 1 && row.cells[0].wide > 1;
/** @param {RowCopy} row */
const hasFigure = (row) => row.cells.some((cell) => FIGURE.test(cell.text));

/**
 * All of its cells are column headers, but for an empty corner.
 * @param {RowCopy} row
 */
function namesColumns({ cells }) {
  const first = cells.findIndex((cell) => cell.role === "columnheader");
  /** @type {(cell: CellCopy, at: number) => boolean} */
  const fits = (cell, at) =>
    cell.role === "columnheader" ||
    (!cell.title && (at < first || cells[first + 1]?.role === "columnheader"));
  return first >= 0 && cells.every(fits);
}

/**
 * How many of the first rows the page marks as headers.
 * @param {RowCopy[]} rows
 */
function markedHeaders(rows) {
  /** @type {(row: RowCopy, at: number) => boolean} */
  const isHeader = (row, at) => {
    const inHead = row.group.localName === "thead";
    if (rows.slice(0, at).every(isTitleRow)) return inHead || namesColumns(row);
    const before = rows[at - 1];
    if (row.filters && row.group === before.group && row.group !== rows[rows.length - 1].group)
      return true;
    if (inHead) return namesColumns(row) || !hasFigure(row);
    if (!namesColumns(row) || isTitleRow(row) || before.group.localName === "thead") return false;
    if (!row.table || before.cells.some((cell) => cell.wide > 1 || cell.high > 1)) return true;
    return !hasFigure(row) && !rows.every(namesColumns);
  };
  const count = rows.findIndex((row, at) => !isHeader(row, at));
  return count < 0 ? rows.length : count;
}

/**
 * Whether a first row of ordinary cells stands out from the others as a header does.
 * @param {RowCopy[]} rows
 */
function looksLikeHeader([first, ...rest]) {
  const filled = first.cells.filter((cell) => cell.text);
  const others = rest.filter((row) => !isTitleRow(row));
  /** @param {RowCopy} row */
  const isBold = (row) => row.cells.every((cell) => cell.bold || !cell.text);
  if (!filled.length || (isSideways([first, ...others]) && !isBold(first))) return false;
  // A first record may be bold or coloured too, as an unread or a selected one is.
  const isYear = /^(19|20)\d\d$/;
  if (filled.some(({ text }) => FIGURE.test(text) && !isYear.test(text))) return false;
  /** @param {string} text */
  const patternOf = (text) => text.replace(/\d+/g, "0");
  /** @type {(cell: CellCopy, at: number) => boolean} */
  const isLikeThoseBelow = ({ text }, at) =>
    /\d/.test(text) &&
    others.some(
      (row) => patternOf(row.cells[at]?.text ?? "") === patternOf(text) && !isYear.test(text),
    );
  if (first.cells.some(isLikeThoseBelow)) return false;
  if (isBold(first) && !others.slice(0, 1).some(isBold)) return true;
  const below = others.slice(0, 2);
  if (below.length > 1 && below.every((row) => row.colours !== first.colours)) return true;
  /** @type {(cell: CellCopy, at: number) => boolean} */
  const headsFigures = (cell, at) => {
    const texts = others.map((row) => row.cells[at]?.text).filter(Boolean);
    return (
      /\p{L}{2}/u.test(cell.text) && texts.length > 0 && texts.every((text) => /\d/.test(text))
    );
  };
  return !filled.some(({ text }) => /\d/.test(text)) && first.cells.some(headsFigures);
}

/** @param {CellCopy} cell */
const isCaption = (cell) => cell.role !== "cell" || /[:：]$/.test(cell.text);

/**
 * Each row starts with the name of what it holds.
 * @param {RowCopy[]} rows
 */
const isSideways = (rows) =>
  rows.every(
    ({ cells: [first, second] }) =>
      second && first.text && (isCaption(first) || (first.bold && !second.bold)),
  );
