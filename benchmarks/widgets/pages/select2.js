import $ from "jquery";
import install from "select2";
import "select2/dist/css/select2.css";
import { CURRENCIES, SUPPLIERS, TAGS, element, save, searchSuppliers } from "./shared.js";

/** @type {any} */ (install)(window, $);

const form = $("<form>").appendTo(element("screen"));

/**
 * @param {string} label
 * @param {string[]} names
 * @param {import("select2").Options} settings
 */
function add(label, names, settings = {}) {
  const select = $("<select>", { id: label, multiple: settings.multiple }).append(
    names.map((name) => new Option(name)),
  );
  $("<div>")
    .append($("<label>", { for: label, text: label }), "<br>", select)
    .appendTo(form);
  return select.select2({ width: "300px", ...settings });
}

const supplier = add("Supplier", SUPPLIERS);
const currency = add("Currency", CURRENCIES, { minimumResultsForSearch: Infinity });
const payee = add("Payee", [], {
  minimumInputLength: 2,
  ajax: {
    delay: 250,
    transport({ data }, success) {
      searchSuppliers(/** @type {any} */ (data).term).then((names) =>
        success?.({ results: names.map((text) => ({ id: text, text })) }),
      );
    },
  },
});
const tags = add("Tags", TAGS, { multiple: true });
tags.val(["Office"]).trigger("change");

form.append("<button>Save</button>").on("submit", (event) => {
  event.preventDefault();
  save({
    supplier: supplier.val(),
    currency: currency.val(),
    payee: payee.val(),
    tags: /** @type {string[]} */ (tags.val()).sort(),
  });
});
