// From copies of rows to a header and records.

const NOTHING_HERE = /^(no|nothing|there (is|are) no)\b.*\b(data|rows?|records?|results?|found)\b/i;

/**
 * The cell at each row and column; one that spans several stands at each.
 * @param {RowCopy[]} rows
 * @returns {Slots[]}
 */
function spread(rows) {
  const numbered = rows.every((row) => isTitleRow(row) || row.cells.some((cell) => cell.column));
  /** @type {Slots[]} */
  const grid = rows.map(() => []);
  rows.forEach((row, top) => {
    let column = 0;
    for (const cell of row.cells) {
      if (numbered && cell.column) column = cell.column - 1;
      else while (grid[top][column]) column++;
      const bottom = Math.min(top + (cell.high || rows.length), rows.length);
      for (let line = top; line < bottom && rows[line].group === row.group; line++) {
        for (let at = column; at < column + cell.wide; at++)
          if (!grid[line][at]?.text) grid[line][at] = cell;
      }
      column += cell.wide;
    }
  });
  return grid;
}

/**
 * A row's cells under the headers that they are drawn under. Those under none come last.
 * @param {Slots} slots
 * @param {Slots} leaves The lowest header of each column. It grows by the columns that have none.
 */
function underHeaders(slots, leaves) {
  /** @type {Slots} */
  const placed = [];
  for (const cell of new Set(slots)) {
    if (!cell) continue;
    /** @param {CellCopy | undefined} leaf */
    const overlap = (leaf) =>
      leaf ? Math.min(leaf.right, cell.right) - Math.max(leaf.left, cell.left) : 0;
    /** @param {CellCopy | undefined} leaf */
    const isAbove = (leaf) =>
      !!leaf && overlap(leaf) > Math.min(leaf.right - leaf.left, cell.right - cell.left) / 2;
    if (cell.text && !leaves.some(isAbove)) leaves.push({ ...cell, text: "", title: "" });
    leaves.forEach((leaf, at) => {
      if (!isAbove(leaf)) return;
      if (cell.text && placed[at]?.text && placed[at].text !== cell.text)
        throw unsupported("has cells that do not line up with its headers, so it cannot be read");
      if (!placed[at]?.text) placed[at] = cell;
    });
  }
  return placed;
}

/**
 * The slots of all rows. Outside one HTML table, counting cells does not always find their column.
 * @param {RowCopy[]} rows
 * @param {number} headers
 */
function gridOf(rows, headers) {
  const grid = spread(rows);
  if (!headers || rows.every((row) => row.table && row.table === rows[0].table)) return grid;
  if (rows.every((row) => isTitleRow(row) || row.cells.some((cell) => cell.column))) return grid;
  const widest = least(
    grid.slice(0, headers).reverse(),
    (/** @type {Slots} */ line) => -line.length,
  );
  const leaves = [...widest];
  // A header may end in an empty cell above the body's scroll bar.
  const body = grid.slice(headers).reduce((most, line) => Math.max(most, line.length), 0);
  if (leaves.length === body + 1 && !leaves[body]?.title) {
    const last = leaves[body];
    const isSpare = grid
      .slice(headers)
      .flat()
      .every((cell) => !cell || cell.right <= last.left + (last.right - last.left) / 2 + 8);
    if (isSpare)
      for (const line of [leaves, ...grid.slice(0, headers)])
        line.length = Math.min(line.length, body);
  }
  const width = leaves.length;
  /** @param {RowCopy} row */
  const isCaptionRow = ({ cells }) => cells.length === 1 && cells[0].left <= leaves[0].left + 2;
  return grid.map((line, at) =>
    line.length === width || isCaptionRow(rows[at]) ? line : underHeaders(line, leaves),
  );
}

/**
 * The one row by which a table says that it has none.
 * @param {RowCopy[]} body
 * @param {RowCopy[]} head
 */
function placeholderIn(body, head) {
  const rows = body.filter((row) => row.group.localName !== "tfoot");
  if (rows.length !== 1 || rows[0].cells.length !== 1 || !head.length) return null;
  const [cell] = rows[0].cells;
  const under = head[head.length - 1].cells.filter(
    ({ left, right }) => left >= cell.left - 2 && right <= cell.right + 2,
  );
  const isPlaceholder =
    cell.wide > 1 || (!rows[0].table && under.length > 1) || NOTHING_HERE.test(cell.text);
  return isPlaceholder ? rows[0] : null;
}

/**
 * A table's texts, the header first. A column without a header has "" for one.
 * @param {RowCopy[]} rows
 * @param {RowCopy[]} hiddenHeader Used if the table shows none.
 * @returns {string[][]}
 */
function textsOf(rows, hiddenHeader) {
  let headers = markedHeaders(rows);
  const body = rows.slice(headers);
  if (body.length && rows.slice(0, headers).every(isTitleRow)) {
    /** @param {RowCopy[]} some */
    const widthOf = (some) => spread(some).reduce((most, line) => Math.max(most, line.length), 0);
    if (hiddenHeader.length && widthOf(hiddenHeader) === widthOf(body)) {
      [rows, headers] = [[...hiddenHeader, ...body], hiddenHeader.length];
    } else {
      const titles = body.findIndex((row) => !isTitleRow(row));
      if (titles >= 0 && looksLikeHeader(body.slice(titles))) headers += titles + 1;
      else if (isSideways(body)) return turned(body);
      else if (
        body.length === 1 &&
        body[0].cells.length === 1 &&
        NOTHING_HERE.test(body[0].cells[0].text)
      )
        return [];
    }
  }
  const placeholder = placeholderIn(rows.slice(headers), rows.slice(0, headers));
  if (placeholder) requireSettled(placeholder.cells[0].text);
  const grid = gridOf(
    rows.filter((row) => row !== placeholder),
    headers,
  );
  // Numbered columns may leave out those that are hidden.
  const columns = [...new Set(grid.flatMap((line) => Object.keys(line).map(Number)))].sort(
    (a, b) => a - b,
  );
  // A title across the whole table names no column.
  const named = grid
    .slice(0, headers)
    .filter(
      (line) =>
        columns.length < 2 ||
        line[columns[0]] !== line[columns[columns.length - 1]] ||
        !line[columns[0]],
    );
  const titles = named.length ? named : grid.slice(0, headers).slice(-1);
  const header = columns.map((column) =>
    [...new Set(titles.map((line) => line[column]))]
      .map((cell) => cell?.title)
      .filter(Boolean)
      .join(" "),
  );
  /** @param {Slots} line */
  const record = (line) => columns.map((at) => (line[at] !== line[at - 1] && line[at]?.text) || "");
  return rows.length ? [header, ...grid.slice(headers).map(record)] : [];
}

/** @param {string} message What a table shows in place of rows. */
function requireSettled(message) {
  if (/^(loading|please wait|fetching)/i.test(message)) throw notReady("is still loading");
  if (/\b(error|failed|could not|couldn't|unable)\b/i.test(message) && !/^no\b/i.test(message))
    throw notReady(`shows ${JSON.stringify(message)} in place of its rows`);
}

/**
 * A table with its headers down the side: a record for each column, or one of all its pairs.
 * @param {RowCopy[]} rows
 */
function turned(rows) {
  /** @param {CellCopy | undefined} cell */
  const nameIn = (cell) => (cell?.text ?? "").replace(/\s*[:：]$/, "");
  const inPairs =
    rows.every(
      ({ cells }) =>
        cells.length % 2 === 0 &&
        cells.every((cell, at) => at % 2 || isCaption(cell) || cell.bold || !cell.text),
    ) && rows.some(({ cells }) => cells[2]?.text);
  if (inPairs) {
    const cells = rows.flatMap((row) => row.cells);
    const starts = [...cells.keys()].filter(
      (at) => at % 2 === 0 && (cells[at].text || cells[at + 1].text),
    );
    return [starts.map((at) => nameIn(cells[at])), starts.map((at) => cells[at + 1].text)];
  }
  const grid = spread(rows);
  const width = grid.reduce((most, line) => Math.max(most, line.length), 0);
  return Array.from({ length: width }, (_, at) =>
    grid.map((line) => (at ? (line[at]?.text ?? "") : nameIn(line[0]))),
  );
}
