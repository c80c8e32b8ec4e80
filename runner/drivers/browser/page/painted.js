// Text that a page paints without a text node of its own, where a secret can show all the same.

/**
 * A broken image's alt, a list box's options, and a button's caption.
 * @param {any} element
 * @returns {string[]}
 */
function textsInsideControl(element) {
  if (element.localName === "select")
    return element.multiple || element.size > 1
      ? [...element.querySelectorAll("option, optgroup")].map((each) => each.label)
      : [];
  if (element.localName === "img" || element.localName === "input")
    return [element.getAttribute("alt") ?? "", buttonCaption(element) ?? ""];
  return [];
}

/**
 * The CSS content around an element's text. `floats` means that it may lie outside the element.
 * @param {Element} element
 * @returns {{text: string, floats: boolean}[]}
 */
function generatedTexts(element) {
  return ["::before", "::after"].flatMap((pseudo) => {
    const { content, position } = getComputedStyle(element, pseudo);
    if (content === "none" || content === "normal") return [];
    const pieces = content.matchAll(/"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)/g);
    const text = [...pieces]
      .map(([, quoted, name]) =>
        name ? (element.getAttribute(name) ?? "") : quoted.replace(/\\(["\\])/g, "$1"),
      )
      .join("");
    return text.trim() ? [{ text, floats: position === "absolute" || position === "fixed" }] : [];
  });
}
