// The data that every library's pages show, and the way that a page saves its model.

/** Some names start with others, and the longer one comes first. */
export const SUPPLIERS = [
  "Zenith Freight",
  "Acme Holdings",
  "Acme",
  "Müller & Söhne",
  "Northwind Paper",
];
export const TAGS = ["Urgent review", "Urgent", "Travel", "Office", "Hardware"];
export const CURRENCIES = ["EUR", "USD", "GBP"];
export const ACCOUNTS = Array.from({ length: 300 }, (_, index) => `Account ${index + 1}`);

/** @typedef {{id: number, number: string, supplier: string, amount: number, paid: boolean}} Invoice */

/**
 * tasks/invoices.py makes the same rows.
 * @param {number} count
 * @returns {Invoice[]}
 */
export function invoices(count) {
  return Array.from({ length: count }, (_, index) => ({
    id: index,
    number: `INV-${1001 + index}`,
    supplier: SUPPLIERS[index % SUPPLIERS.length],
    amount: 100 + ((index * 370) % 901),
    paid: index % 3 === 0,
  }));
}

/** @param {string[]} labels */
export function options(labels) {
  return labels.map((label) => ({ value: label, label }));
}

/**
 * Asks the server, which takes its time.
 * @param {string} text
 * @returns {Promise<string[]>}
 */
export async function searchSuppliers(text) {
  await fetch("/slow");
  return SUPPLIERS.filter((name) => name.toLowerCase().includes(text.toLowerCase()));
}

/** @param {object} model */
export async function save(model) {
  await fetch(location.href, { method: "POST", body: JSON.stringify(model) });
  element("status").textContent = "Saved";
}

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * The one of a library's screens that the address names.
 * @template Screen
 * @param {Record<string, Screen>} screens
 */
export function chosen(screens) {
  return screens[location.pathname.split("/")[2]];
}
