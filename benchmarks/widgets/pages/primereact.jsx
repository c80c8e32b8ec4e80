import "primereact/resources/themes/saga-blue/theme.css";
import { AutoComplete } from "primereact/autocomplete";
import { Calendar } from "primereact/calendar";
import { Checkbox } from "primereact/checkbox";
import { Column } from "primereact/column";
import { DataTable } from "primereact/datatable";
import { Dropdown } from "primereact/dropdown";
import { InputMask } from "primereact/inputmask";
import { InputNumber } from "primereact/inputnumber";
import { InputSwitch } from "primereact/inputswitch";
import { MultiSelect } from "primereact/multiselect";
import dayjs from "dayjs";
import { useState } from "react";
import { Form, Labelled, show, useSupplierSearch } from "./form.jsx";
import { CURRENCIES, SUPPLIERS, TAGS, chosen, invoices } from "./shared.js";

/** @param {Record<string, any>} start */
function useModel(start) {
  const [model, setModel] = useState(start);
  /** @type {(key: string, value: unknown) => void} */
  const set = (key, value) => setModel((old) => ({ ...old, [key]: value }));
  return { model, set };
}

function Fields() {
  const { model, set } = useModel({
    amount: null,
    limit: null,
    phone: "",
    due: null,
    paid: false,
    remind: false,
  });
  return (
    <Form model={{ ...model, due: model.due && dayjs(model.due).format("YYYY-MM-DD") }}>
      <Labelled label="Amount">
        <InputNumber
          inputId="Amount"
          mode="currency"
          currency="USD"
          locale="en-US"
          value={model.amount}
          onValueChange={({ value }) => set("amount", value)}
        />
      </Labelled>
      <Labelled label="Limit">
        <InputNumber
          inputId="Limit"
          max={1000}
          value={model.limit}
          onValueChange={({ value }) => set("limit", value)}
        />
      </Labelled>
      <Labelled label="Phone">
        <InputMask
          id="Phone"
          mask="(999) 999-9999"
          value={model.phone}
          onChange={({ value }) => set("phone", value)}
        />
      </Labelled>
      <Labelled label="Due">
        <Calendar inputId="Due" value={model.due} onChange={({ value }) => set("due", value)} />
      </Labelled>
      <Labelled label="Paid">
        <Checkbox
          inputId="Paid"
          checked={model.paid}
          onChange={({ checked }) => set("paid", checked)}
        />
      </Labelled>
      <Labelled label="Remind">
        <InputSwitch
          inputId="Remind"
          checked={model.remind}
          onChange={({ value }) => set("remind", value)}
        />
      </Labelled>
    </Form>
  );
}

function Selects() {
  const { model, set } = useModel({
    currency: "EUR",
    supplier: "Zenith Freight",
    payee: null,
    tags: ["Office"],
  });
  const { found, search } = useSupplierSearch();
  return (
    <Form model={{ ...model, tags: model.tags.toSorted() }}>
      <Labelled label="Currency">
        <Dropdown
          inputId="Currency"
          options={CURRENCIES}
          value={model.currency}
          onChange={({ value }) => set("currency", value)}
        />
      </Labelled>
      <Labelled label="Supplier">
        <Dropdown
          inputId="Supplier"
          filter
          options={SUPPLIERS}
          value={model.supplier}
          onChange={({ value }) => set("supplier", value)}
        />
      </Labelled>
      <Labelled label="Payee">
        <AutoComplete
          inputId="Payee"
          forceSelection
          suggestions={found}
          completeMethod={({ query }) => search(query)}
          value={model.payee}
          onChange={({ value }) => set("payee", value)}
        />
      </Labelled>
      <Labelled label="Tags">
        <MultiSelect
          inputId="Tags"
          options={TAGS}
          value={model.tags}
          onChange={({ value }) => set("tags", value)}
        />
      </Labelled>
    </Form>
  );
}

/** @param {{count: number, frozen?: boolean, settings?: object}} props */
function Grid({ count, frozen, settings }) {
  const [rows] = useState(() => invoices(count));
  return (
    <DataTable value={rows} {...settings}>
      <Column field="number" header="Number" frozen={frozen} />
      <Column field="supplier" header="Supplier" />
      <Column field="amount" header="Amount" sortable />
    </DataTable>
  );
}

const scrolling = { scrollable: true, scrollHeight: "400px" };

show(
  chosen({
    fields: <Fields />,
    selects: <Selects />,
    grid: <Grid count={5} />,
    empty: <Grid count={0} />,
    pinned: <Grid count={12} frozen settings={{ ...scrolling, tableStyle: { minWidth: 1200 } }} />,
    virtual: (
      <Grid count={80} settings={{ ...scrolling, virtualScrollerOptions: { itemSize: 51 } }} />
    ),
    paged: <Grid count={12} settings={{ paginator: true, rows: 5 }} />,
  }),
);
