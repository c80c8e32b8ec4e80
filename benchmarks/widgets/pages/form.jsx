// What the pages of the React libraries have in common.
import { useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { element, save, searchSuppliers } from "./shared.js";

/** @param {{model: object, children: import("react").ReactNode}} props */
export function Form({ model, children }) {
  /** @param {import("react").SyntheticEvent} event */
  function submit(event) {
    event.preventDefault();
    save(model);
  }
  return (
    <form onSubmit={submit} noValidate>
      {children}
      <button type="submit">Save</button>
    </form>
  );
}

/** @param {{label: string, children: import("react").ReactNode}} props */
export function Labelled({ label, children }) {
  return (
    <div>
      <label htmlFor={label}>{label}</label>
      {children}
    </div>
  );
}

/** The suppliers that the server found for the latest search. */
export function useSupplierSearch() {
  const [found, setFound] = useState(/** @type {string[]} */ ([]));
  const [loading, setLoading] = useState(false);
  const latest = useRef("");
  /** @param {string} text */
  async function search(text) {
    latest.current = text;
    setLoading(true);
    const names = text ? await searchSuppliers(text) : [];
    if (latest.current !== text) return;
    setFound(names);
    setLoading(false);
  }
  return { found, loading, search };
}

/** @param {import("react").ReactNode} screen */
export function show(screen) {
  createRoot(element("screen")).render(screen);
}
