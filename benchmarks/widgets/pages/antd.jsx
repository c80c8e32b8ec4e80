import {
  Checkbox,
  DatePicker,
  Form as Layout,
  Input,
  InputNumber,
  Radio,
  Select,
  Spin,
  Switch,
  Table,
} from "antd";
import { useState } from "react";
import { show, useSupplierSearch } from "./form.jsx";
import {
  ACCOUNTS,
  CURRENCIES,
  SUPPLIERS,
  TAGS,
  chosen,
  invoices,
  options,
  save,
} from "./shared.js";

const { Item } = Layout;

/**
 * Ant Design's form keeps the model itself.
 * @param {{start: object, saved?: (values: any) => object, children: import("react").ReactNode}} props
 */
function Form({ start, saved = (values) => values, children }) {
  return (
    <Layout initialValues={start} onFinish={(values) => save(saved(values))}>
      {children}
      <button type="submit">Save</button>
    </Layout>
  );
}

const numbers = (
  <Form start={{ amount: null, limit: null, quantity: null }}>
    <Item label="Amount" name="amount">
      <InputNumber
        style={{ width: 200 }}
        formatter={(value) => `$ ${value}`.replace(/\B(?=(\d{3})+(?!\d))/g, ",")}
        parser={(text = "") => text.replace(/[$ ,]/g, "")}
      />
    </Item>
    <Item label="Limit" name="limit">
      <InputNumber min={0} max={1000} precision={2} />
    </Item>
    <Item label="Quantity" name="quantity">
      <InputNumber precision={0} />
    </Item>
  </Form>
);

const date = (
  <Form
    start={{ note: "" }}
    saved={({ due, note }) => ({ due: due?.format("YYYY-MM-DD") ?? null, note })}
  >
    <Item label="Due date" name="due">
      <DatePicker />
    </Item>
    <Item label="Note" name="note">
      <Input />
    </Item>
  </Form>
);

function Toggles() {
  const copies = ["Paper", "Email"];
  const [ticked, setTicked] = useState(["Paper"]);
  return (
    <Form start={{ remind: false, method: "Cheque" }} saved={(values) => ({ ...values, ticked })}>
      <Checkbox
        indeterminate={ticked.length === 1}
        checked={ticked.length === 2}
        onChange={(event) => setTicked(event.target.checked ? copies : [])}
      >
        All copies
      </Checkbox>
      <Checkbox.Group options={copies} value={ticked} onChange={setTicked} />
      <Item label="Remind me" name="remind">
        <Switch />
      </Item>
      <Item label="Method" name="method">
        <Radio.Group optionType="button" options={["Cheque", "Transfer abroad", "Transfer"]} />
      </Item>
    </Form>
  );
}

function Selects() {
  const { found, loading, search } = useSupplierSearch();
  const start = {
    currency: "EUR",
    supplier: "Zenith Freight",
    payee: null,
    account: null,
    tags: ["Office"],
  };
  return (
    <Form start={start} saved={(values) => ({ ...values, tags: values.tags.toSorted() })}>
      <Item label="Currency" name="currency">
        <Select options={options(CURRENCIES)} />
      </Item>
      <Item label="Supplier" name="supplier">
        <Select showSearch options={options(SUPPLIERS)} />
      </Item>
      <Item label="Payee" name="payee">
        <Select
          showSearch={{ filterOption: false, onSearch: search }}
          notFoundContent={loading ? <Spin size="small" /> : null}
          options={options(found)}
        />
      </Item>
      <Item label="Account" name="account">
        <Select options={options(ACCOUNTS)} />
      </Item>
      <Item label="Tags" name="tags">
        <Select mode="multiple" options={options(TAGS)} />
      </Item>
    </Form>
  );
}

function Lines() {
  const [lines, setLines] = useState([
    { key: "Paper", quantity: 1, currency: "EUR" },
    { key: "Toner", quantity: 1, currency: "EUR" },
  ]);
  /** @type {(key: string, change: object) => void} */
  const edit = (key, change) =>
    setLines(lines.map((line) => (line.key === key ? { ...line, ...change } : line)));
  return (
    <Form
      start={{}}
      saved={() =>
        Object.fromEntries(lines.map((line) => [line.key, [line.quantity, line.currency]]))
      }
    >
      <Table
        pagination={false}
        dataSource={lines}
        columns={[
          { title: "Item", dataIndex: "key" },
          {
            title: "Quantity",
            render: (_, line) => (
              <InputNumber
                value={line.quantity}
                onChange={(quantity) => edit(line.key, { quantity })}
              />
            ),
          },
          {
            title: "Currency",
            render: (_, line) => (
              <Select
                options={options(CURRENCIES)}
                value={line.currency}
                onChange={(currency) => edit(line.key, { currency })}
              />
            ),
          },
        ]}
      />
    </Form>
  );
}

/** @typedef {import("./shared.js").Invoice} Invoice */

/** @type {import("antd").TableColumnType<Invoice>[]} */
const [number, supplier, amount] = [
  { title: "Number", dataIndex: "number", width: 200 },
  { title: "Supplier", dataIndex: "supplier", width: 300 },
  {
    title: "Amount",
    dataIndex: "amount",
    width: 200,
    sorter: (one, other) => one.amount - other.amount,
  },
];

/** @param {{count: number} & import("antd").TableProps<Invoice>} props */
function Grid({ count, ...rest }) {
  return (
    <Table
      rowKey="number"
      pagination={false}
      columns={[number, supplier, amount]}
      dataSource={invoices(count)}
      {...rest}
    />
  );
}

show(
  chosen({
    numbers,
    date,
    toggles: <Toggles />,
    selects: <Selects />,
    lines: <Lines />,
    grid: <Grid count={5} />,
    empty: <Grid count={0} />,
    pinned: (
      <Grid
        count={12}
        columns={[{ ...number, fixed: "left" }, supplier, amount]}
        scroll={{ x: 1200, y: 240 }}
      />
    ),
    grouped: <Grid count={5} columns={[number, { title: "Bill", children: [supplier, amount] }]} />,
    virtual: <Grid count={80} virtual scroll={{ x: 700, y: 400 }} />,
    paged: <Grid count={12} pagination={{ pageSize: 5 }} />,
  }),
);
