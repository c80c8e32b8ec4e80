// Reading an element's whole text, value, attribute or table.

// `name` is an attribute's, or the options for a table.
function read(number, what, name) {
  if (what === "table") return readTable(number, name);
  const element = elementOf(number);
  if (isPassword(element) && (what !== "attribute" || name.toLowerCase() === "value")) {
    throw unsupported("is a password field, whose content is never read");
  }
  if (what === "attribute") return element.getAttribute(name);
  if (what === "text") return textOf(element);
  return valueOf(element) ?? textOf(element);
}
