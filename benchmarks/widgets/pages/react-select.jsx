import { useState } from "react";
import Select from "react-select";
import AsyncSelect from "react-select/async";
import CreatableSelect from "react-select/creatable";
import { Form, Labelled, show } from "./form.jsx";
import { CURRENCIES, SUPPLIERS, TAGS, options, searchSuppliers } from "./shared.js";

function Selects() {
  const [model, setModel] = useState({
    supplier: "Zenith Freight",
    currency: "EUR",
    payee: null,
    project: null,
    tags: ["Office"],
  });
  /** @type {(key: string) => (option: {value: string} | null) => void} */
  const set = (key) => (option) => setModel({ ...model, [key]: option?.value ?? null });
  return (
    <Form model={model}>
      <Labelled label="Supplier">
        <Select
          inputId="Supplier"
          options={options(SUPPLIERS)}
          defaultValue={options(SUPPLIERS)[0]}
          onChange={set("supplier")}
        />
      </Labelled>
      <Labelled label="Currency">
        <Select
          inputId="Currency"
          isSearchable={false}
          options={options(CURRENCIES)}
          defaultValue={options(CURRENCIES)[0]}
          isOptionDisabled={({ value }) => value === "GBP"}
          onChange={set("currency")}
        />
      </Labelled>
      <Labelled label="Payee">
        <AsyncSelect
          inputId="Payee"
          loadOptions={(text) => searchSuppliers(text).then(options)}
          onChange={set("payee")}
        />
      </Labelled>
      <Labelled label="Project">
        <CreatableSelect
          inputId="Project"
          options={options(["Harbour bridge", "Harbour"])}
          onChange={set("project")}
        />
      </Labelled>
      <Labelled label="Tags">
        <Select
          inputId="Tags"
          isMulti
          options={options(TAGS)}
          defaultValue={options(["Office"])}
          onChange={(tags) => setModel({ ...model, tags: tags.map(({ value }) => value).sort() })}
        />
      </Labelled>
    </Form>
  );
}

show(<Selects />);
