import {
  Autocomplete,
  Checkbox,
  FormControl,
  FormControlLabel,
  FormLabel,
  InputLabel,
  MenuItem,
  Radio,
  RadioGroup,
  Select,
  Slider,
  Switch,
  TextField,
  Typography,
} from "@mui/material";
import { DataGrid } from "@mui/x-data-grid";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { DatePicker } from "@mui/x-date-pickers/DatePicker";
import { LocalizationProvider } from "@mui/x-date-pickers/LocalizationProvider";
import { useState } from "react";
import { NumericFormat, PatternFormat } from "react-number-format";
import { Form, show, useSupplierSearch } from "./form.jsx";
import { CURRENCIES, SUPPLIERS, TAGS, chosen, invoices } from "./shared.js";

function Texts() {
  const [reference, setReference] = useState("Draft");
  const [note, setNote] = useState("");
  return (
    <Form model={{ reference, note }}>
      <TextField
        label="Reference"
        required
        value={reference}
        onChange={(event) => setReference(event.target.value)}
        slotProps={{ htmlInput: { maxLength: 10 } }}
      />
      <TextField
        label="Note"
        multiline
        value={note}
        onChange={(event) => setNote(event.target.value)}
      />
    </Form>
  );
}

function Masks() {
  const [amount, setAmount] = useState("");
  const [phone, setPhone] = useState("");
  return (
    <Form model={{ amount, phone }}>
      <NumericFormat
        customInput={TextField}
        label="Amount"
        prefix="$"
        thousandSeparator
        decimalScale={2}
        fixedDecimalScale
        valueIsNumericString
        value={amount}
        onValueChange={({ value }) => setAmount(value)}
      />
      <PatternFormat
        customInput={TextField}
        label="Phone"
        format="(###) ###-####"
        valueIsNumericString
        value={phone}
        onValueChange={({ value }) => setPhone(value)}
      />
    </Form>
  );
}

function Due() {
  const [due, setDue] = useState(/** @type {import("dayjs").Dayjs | null} */ (null));
  return (
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <Form model={{ due: due?.format("YYYY-MM-DD") ?? null }}>
        <DatePicker label="Due date" value={due} onChange={setDue} />
      </Form>
    </LocalizationProvider>
  );
}

function Toggles() {
  const [ticks, setTicks] = useState([true, false]);
  const [remind, setRemind] = useState(false);
  const [method, setMethod] = useState("Cheque");
  const [discount, setDiscount] = useState(10);
  const all = (
    <Checkbox
      checked={ticks.every(Boolean)}
      indeterminate={ticks[0] !== ticks[1]}
      onChange={(_, on) => setTicks([on, on])}
    />
  );
  return (
    <Form model={{ ticks, remind, method, discount }}>
      <FormControlLabel label="All copies" control={all} />
      <FormControlLabel
        label="Paper"
        control={<Checkbox checked={ticks[0]} onChange={(_, on) => setTicks([on, ticks[1]])} />}
      />
      <FormControlLabel
        label="Email"
        control={<Checkbox checked={ticks[1]} onChange={(_, on) => setTicks([ticks[0], on])} />}
      />
      <FormControlLabel
        label="Remind me"
        control={<Switch checked={remind} onChange={(_, on) => setRemind(on)} />}
      />
      <FormControl>
        <FormLabel id="method">Method</FormLabel>
        <RadioGroup
          aria-labelledby="method"
          value={method}
          onChange={(_, value) => setMethod(value)}
        >
          {["Cheque", "Transfer abroad", "Transfer"].map((name) => (
            <FormControlLabel key={name} value={name} label={name} control={<Radio />} />
          ))}
        </RadioGroup>
      </FormControl>
      <Typography id="discount">Discount</Typography>
      <Slider
        aria-labelledby="discount"
        step={5}
        value={discount}
        onChange={(_, value) => setDiscount(value)}
      />
    </Form>
  );
}

/** @param {string[]} names */
function items(names) {
  return names.map((name) => (
    <MenuItem key={name} value={name}>
      {name}
    </MenuItem>
  ));
}

function Selects() {
  const [currency, setCurrency] = useState("EUR");
  const [tags, setTags] = useState(["Office"]);
  return (
    <Form model={{ currency, tags: tags.toSorted() }}>
      <FormControl>
        <InputLabel id="currency-label">Currency</InputLabel>
        <Select
          labelId="currency-label"
          id="currency"
          label="Currency"
          value={currency}
          onChange={(event) => setCurrency(event.target.value)}
        >
          {items(CURRENCIES)}
        </Select>
      </FormControl>
      <FormControl>
        <InputLabel id="tags-label">Tags</InputLabel>
        <Select
          labelId="tags-label"
          id="tags"
          label="Tags"
          multiple
          value={tags}
          onChange={(event) => setTags(/** @type {string[]} */ (event.target.value))}
        >
          {items(TAGS)}
        </Select>
      </FormControl>
    </Form>
  );
}

function Searches() {
  const [supplier, setSupplier] = useState(/** @type {string | null} */ ("Zenith Freight"));
  const [payee, setPayee] = useState(/** @type {string | null} */ (null));
  const [tags, setTags] = useState(["Office"]);
  const { found, loading, search } = useSupplierSearch();
  return (
    <Form model={{ supplier, payee, tags: tags.toSorted() }}>
      <Autocomplete
        options={SUPPLIERS}
        value={supplier}
        onChange={(_, value) => setSupplier(value)}
        renderInput={(params) => <TextField {...params} label="Supplier" />}
      />
      <Autocomplete
        options={found}
        loading={loading}
        filterOptions={(all) => all}
        value={payee}
        onInputChange={(_, text) => search(text)}
        onChange={(_, value) => setPayee(value)}
        renderInput={(params) => <TextField {...params} label="Payee" />}
      />
      <Autocomplete
        multiple
        options={TAGS}
        value={tags}
        onChange={(_, value) => setTags(value)}
        renderInput={(params) => <TextField {...params} label="Tags" />}
      />
    </Form>
  );
}

/** @type {import("@mui/x-data-grid").GridColDef[]} */
const COLUMNS = [
  { field: "number", headerName: "Number", width: 150 },
  { field: "supplier", headerName: "Supplier", width: 200 },
  { field: "amount", headerName: "Amount", width: 150 },
];

/** @param {{count: number} & Partial<import("@mui/x-data-grid").DataGridProps>} props */
function Grid({ count, ...rest }) {
  const [rows] = useState(() => invoices(count));
  return (
    <div style={{ height: 480, width: 800 }}>
      <DataGrid columns={COLUMNS} rows={rows} {...rest} />
    </div>
  );
}

function Picking() {
  const [picked, setPicked] = useState(/** @type {string[]} */ ([]));
  return (
    <Form model={{ picked }}>
      <Grid
        count={5}
        checkboxSelection
        getRowId={(row) => row.number}
        onRowSelectionModelChange={({ ids }) => setPicked([...ids].map(String))}
      />
    </Form>
  );
}

show(
  chosen({
    texts: <Texts />,
    masks: <Masks />,
    date: <Due />,
    toggles: <Toggles />,
    selects: <Selects />,
    searches: <Searches />,
    grid: <Grid count={5} />,
    ticks: (
      <Grid
        count={5}
        columns={[COLUMNS[0], { field: "paid", headerName: "Paid", type: "boolean" }]}
      />
    ),
    empty: <Grid count={0} />,
    virtual: <Grid count={80} />,
    paged: (
      <Grid
        count={12}
        pageSizeOptions={[5]}
        initialState={{ pagination: { paginationModel: { pageSize: 5 } } }}
      />
    ),
    picking: <Picking />,
  }),
);
