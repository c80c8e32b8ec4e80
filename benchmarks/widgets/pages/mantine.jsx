import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import {
  Autocomplete,
  Checkbox,
  MantineProvider,
  MultiSelect,
  NumberInput,
  Select,
  Switch,
  Table,
  TextInput,
} from "@mantine/core";
import { DateInput } from "@mantine/dates";
import { useState } from "react";
import { Form, show } from "./form.jsx";
import { CURRENCIES, SUPPLIERS, TAGS, chosen, invoices } from "./shared.js";

function Fields() {
  const [amount, setAmount] = useState(/** @type {number | string} */ (""));
  const [limit, setLimit] = useState(/** @type {number | string} */ (""));
  const [due, setDue] = useState(/** @type {string | null} */ (null));
  const [remind, setRemind] = useState(false);
  const [ticks, setTicks] = useState([true, false]);
  return (
    <Form model={{ amount: Number(amount), limit: Number(limit), due, remind, ticks }}>
      <NumberInput
        label="Amount"
        prefix="€"
        thousandSeparator=","
        value={amount}
        onChange={setAmount}
      />
      <NumberInput label="Limit" max={1000} value={limit} onChange={setLimit} />
      <DateInput label="Due date" minDate="2026-01-01" value={due} onChange={setDue} />
      <Switch
        label="Remind me"
        checked={remind}
        onChange={(event) => setRemind(event.target.checked)}
      />
      <Checkbox
        label="All copies"
        checked={ticks.every(Boolean)}
        indeterminate={ticks[0] !== ticks[1]}
        onChange={(event) => setTicks([event.target.checked, event.target.checked])}
      />
    </Form>
  );
}

// Choosing a supplier puts in that supplier's usual terms.
function Terms() {
  const [terms, setTerms] = useState("");
  const [supplier, setSupplier] = useState(/** @type {string | null} */ (null));
  /** @param {string | null} name */
  function choose(name) {
    setSupplier(name);
    setTerms("30 days");
  }
  return (
    <Form model={{ terms, supplier }}>
      <TextInput label="Terms" value={terms} onChange={(event) => setTerms(event.target.value)} />
      <Select label="Supplier" data={SUPPLIERS} value={supplier} onChange={choose} />
    </Form>
  );
}

function Selects() {
  const [currency, setCurrency] = useState(/** @type {string | null} */ ("EUR"));
  const [supplier, setSupplier] = useState(/** @type {string | null} */ ("Zenith Freight"));
  const [payee, setPayee] = useState("");
  const [tags, setTags] = useState(["Office"]);
  return (
    <Form model={{ currency, supplier, payee, tags: tags.toSorted() }}>
      <Select label="Currency" data={CURRENCIES} value={currency} onChange={setCurrency} />
      <Select
        label="Supplier"
        searchable
        data={SUPPLIERS}
        value={supplier}
        onChange={setSupplier}
      />
      <Autocomplete label="Payee" data={SUPPLIERS} value={payee} onChange={setPayee} />
      <MultiSelect label="Tags" searchable data={TAGS} value={tags} onChange={setTags} />
    </Form>
  );
}

const table = (
  <Table.ScrollContainer minWidth={500} maxHeight={240}>
    <Table
      stickyHeader
      data={{
        head: ["Number", "Supplier", "Amount"],
        body: invoices(20).map((row) => [row.number, row.supplier, row.amount]),
      }}
    />
  </Table.ScrollContainer>
);

show(
  <MantineProvider>
    {chosen({ fields: <Fields />, terms: <Terms />, selects: <Selects />, table })}
  </MantineProvider>,
);
