// Reading an element's whole text, value, attribute or table.

function read(number, what, name) {
  const element = elementOf(number);
  if (what === "table") return readTable(element);
  if (isPassword(element) && (what !== "attribute" || name.toLowerCase() === "value")) {
    throw unsupported("is a password field, whose content is never read");
  }
  if (what === "attribute") return element.getAttribute(name);
  if (what === "text") return textOf(element);
  return valueOf(element) ?? textOf(element);
}

const CELLS = words("cell columnheader rowheader");
const isTable = (element) => roleOf(element) === "table" || element.localName === "table";
const isRow = (element) => roleOf(element) === "row" || element.localName === "tr";
const isCell = (element) =>
  CELLS.has(roleOf(element)) || element.localName === "td" || element.localName === "th";

// The outermost parts of one kind, which leaves out those of a table inside a cell.
function partsOf(element, isPart, parts = []) {
  for (const child of drawnChildren(element)) {
    if (!isElement(child)) continue;
    if (isPart(child)) parts.push(child);
    else partsOf(child, isPart, parts);
  }
  return parts;
}

function readTable(element) {
  const tables = isTable(element) ? [element] : partsOf(element, isTable);
  if (tables.length !== 1)
    throw unsupported(tables.length ? `holds ${tables.length} tables; name one` : "is not a table");
  if (isLoading() || tables[0].getAttribute("aria-busy") === "true")
    throw notReady("is still loading");
  const rows = partsOf(tables[0], isRow).filter((row) => styleOf(row).visibility === "visible");
  refusePart(tables[0], rows);
  const grid = spread(rows);
  const isHeader = (row) => {
    const cells = partsOf(row, isCell);
    return (
      parentOf(row).localName === "thead" ||
      (cells.length > 0 && cells.every((cell) => roleOf(cell) === "columnheader"))
    );
  };
  let headers = 1;
  while (headers < rows.length && isHeader(rows[0]) && isHeader(rows[headers])) headers++;
  const width = grid.reduce((widest, line) => Math.max(widest, line.length), 0);
  const across = (textAt) => Array.from({ length: width }, (_, column) => textAt(column));
  // A title across the whole table names no column.
  const titles = grid
    .slice(0, headers)
    .filter((line, index) => index === headers - 1 || width < 2 || line[0] !== line[width - 1]);
  const header = across((column) =>
    [...new Set(titles.map((line) => line[column]))]
      .map((cell) => (cell ? textOf(cell) : ""))
      .filter(Boolean)
      .join(" "),
  );
  const cellText = (line, column) =>
    line[column] && line[column] !== line[column - 1]
      ? normalize(textWithValues(line[column]))
      : "";
  const body = grid
    .slice(headers)
    .filter((line) => line.length)
    .map((line) => across((column) => cellText(line, column)));
  return rows.length ? [header, ...body] : [];
}

// The cell at each row and column; one that spans several stands at each.
function spread(rows) {
  const grid = rows.map(() => []);
  rows.forEach((row, top) => {
    let column = 0;
    for (const cell of partsOf(row, isCell)) {
      while (grid[top][column]) column++;
      const wide = cell.colSpan ?? (Number(cell.getAttribute("aria-colspan")) || 1);
      const high =
        (cell.rowSpan ?? (Number(cell.getAttribute("aria-rowspan")) || 1)) || rows.length;
      for (
        let line = top;
        line < Math.min(top + high, rows.length) && parentOf(rows[line]) === parentOf(row);
        line++
      ) {
        for (let step = 0; step < wide; step++) grid[line][column + step] = cell;
      }
      column += wide;
    }
  });
  return grid;
}

function refusePart(table, rows) {
  const advice = "so it cannot be read whole; download its export, or read it page by page";
  const declared = Number(table.getAttribute("aria-rowcount"));
  if (declared === -1 || declared > rows.length) {
    throw unsupported(
      `has only ${rows.length} of its ${declared > 0 ? `${declared} ` : ""}rows on the page, ${advice}`,
    );
  }
  const columns = Number(table.getAttribute("aria-colcount"));
  if (columns && rows.length && spread(rows).every((line) => line.length < columns)) {
    throw unsupported(`has only some of its ${columns} columns on the page, ${advice}`);
  }
  // A virtual list keeps empty room to scroll through in place of the rows that it left out.
  const filled = rows.filter(
    (row) => row.firstElementChild && (rawText(row).trim() || rectOf(row).height < 200),
  );
  const scroller =
    filled.length && closest(parentOf(filled.at(-1)), (each) => canScroll(each, "y"));
  const holder = scroller && isInside(scroller, table) ? scroller : table;
  const used = filled.reduce((sum, row) => sum + rectOf(row).height, 0);
  if (
    scroller &&
    holder.scrollHeight > 2 * used + 500 &&
    holder.scrollHeight > scroller.clientHeight
  ) {
    throw unsupported(`draws only the rows that are in view, ${advice}`);
  }
}
