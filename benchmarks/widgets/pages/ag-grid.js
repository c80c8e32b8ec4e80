import { AllCommunityModule, ModuleRegistry, createGrid } from "ag-grid-community";
import { SUPPLIERS, chosen, element, invoices, save } from "./shared.js";

ModuleRegistry.registerModules([AllCommunityModule]);

/** @type {import("ag-grid-community").ColDef[]} */
const [number, supplier, amount, paid] = [
  { field: "number" },
  { field: "supplier" },
  { field: "amount" },
  { field: "paid" },
];
const months = Array.from({ length: 12 }, (_, index) => ({
  headerName: `Month ${index + 1}`,
  /** @param {import("ag-grid-community").ValueGetterParams} cell */
  valueGetter: (cell) => cell.data.amount + index,
}));

/** @type {Record<string, import("ag-grid-community").GridOptions>} */
const screens = {
  grid: {},
  empty: { rowData: [] },
  ticks: { columnDefs: [number, paid] },
  pinned: { columnDefs: [supplier, { ...amount, pinned: "right" }, { ...number, pinned: "left" }] },
  virtual: { rowData: invoices(200) },
  wide: { columnDefs: [number, ...months] },
  paged: {
    rowData: invoices(12),
    pagination: true,
    paginationPageSize: 5,
    paginationPageSizeSelector: false,
  },
  editing: {
    rowData: invoices(2),
    stopEditingWhenCellsLoseFocus: true,
    columnDefs: [
      number,
      {
        ...supplier,
        editable: true,
        cellEditor: "agSelectCellEditor",
        cellEditorParams: { values: SUPPLIERS },
      },
      { ...amount, editable: true },
    ],
  },
};

element("screen").innerHTML =
  '<div id="grid" style="height: 420px"></div><button id="save">Save</button>';
const grid = createGrid(element("grid"), {
  columnDefs: [number, supplier, amount],
  rowData: invoices(5),
  ...chosen(screens),
});

element("save").addEventListener("click", () => {
  /** @type {Record<string, unknown>} */
  const model = {};
  grid.forEachNode(({ data }) => (model[data.number] = [data.supplier, data.amount]));
  save(model);
});
