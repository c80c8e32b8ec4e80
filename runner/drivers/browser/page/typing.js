// Whether a field can take a line break or a tab as text, so that neither is pressed as a key.

/**
 * Refuses unless the field can hold all of `characters`.
 * @param {number} number The element, or 0 for whichever has the keyboard.
 * @param {string} characters
 */
function requireRoomFor(number, characters) {
  const element = number ? elementOf(number) : focusedElement();
  const entry = element && textEntryOf(element);
  const isMultiline = entry && entry.localName !== "input";
  // Other types of input drop a tab, or become invalid by it.
  const holdsTabs = isMultiline || ["text", "search", "password", "tel"].includes(entry?.type);
  const isDeclaredOneLine = entry?.getAttribute("aria-multiline") === "false";
  if (characters.includes("\n") && (!isMultiline || isDeclaredOneLine))
    throw unsupported("cannot hold the line break that is in the value");
  if (characters.includes("\t") && !holdsTabs)
    throw unsupported("cannot hold the tab that is in the value");
}
