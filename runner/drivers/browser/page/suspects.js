// Working out texts and names needs every element's style, which is most of the cost of a look.
// A text that is wanted whole must begin with some piece of text in the DOM, and that is quick to check.

const WORTH_NARROWING = 30;
const NAMING_ATTRIBUTES = [
  "aria-label",
  "title",
  "alt",
  "placeholder",
  "aria-placeholder",
  "label",
];

// Every element whose text, name or label could pass `test`, and some more.
const suspectsOf = remembered((test) => {
  const first = test.whole.charCodeAt(0);
  const begins = (piece) => {
    const code = piece?.trimStart().charCodeAt(0);
    if (!code || (code < 128 && first < 128 && code >= 32 && (code | 32) !== (first | 32)))
      return false;
    return test.whole.startsWith(test.prepare(bare(normalize(piece))));
  };
  const isSeed = (element) => {
    const tag = element.localName;
    if (element.hasAttributes()) {
      if (element.hasAttribute("aria-labelledby")) return true;
      if (NAMING_ATTRIBUTES.some((name) => begins(element.getAttribute(name)))) return true;
    }
    if (tag === "input") return !takesText(element) || begins(element.value);
    if (tag === "textarea") return begins(element.value);
    if (tag === "svg" && begins(element.querySelector(":scope > title")?.textContent)) return true;
    if (!element.firstElementChild && !element.shadowRoot && tag !== "slot") {
      const only = element.firstChild === element.lastChild;
      if (only) return begins(element.textContent);
    }
    return childrenOf(element).some((node) => isText(node) && begins(node.data));
  };
  const seeds = subtree(document.documentElement).filter(isSeed);
  const suspects = new Set([...seeds, ...ancestorsOf(seeds)]);
  for (const label of suspects)
    if (label.localName === "label" && label.control) suspects.add(label.control);
  return suspects;
});

function narrowed(elements, test) {
  if (!test.whole || elements.length < WORTH_NARROWING) return elements;
  const suspects = suspectsOf(test);
  return elements.filter((element) => suspects.has(element));
}
