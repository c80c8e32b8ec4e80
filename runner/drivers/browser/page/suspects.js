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
      if (element.hasAttribute("aria-labelledby") || element.hasAttribute("aria-owns")) return true;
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
  if (!test.whole || elements.length < WORTH_NARROWING || /^\p{No}/u.test(test.whole))
    return elements;
  const suspects = suspectsOf(test);
  return elements.filter((element) => suspects.has(element));
}

// The elements whose name passes `test`. A name that begins with what CSS or a field adds is in no
// text of the DOM, so controls and headings are asked for theirs if nothing else has it.
function withName(elements, test, counts, isEligible = () => true) {
  const passes = (element) => isEligible(element) && hasName(element, test) && counts(element);
  const likely = narrowed(elements, test);
  const found = likely.filter(passes);
  if (found.length || likely === elements) return found;
  const wanted = fold(test.whole);
  const couldFit = (element) => {
    const runs = subtree(element).flatMap(childrenOf).filter(isText);
    const texts = runs.map((run) => normalize(run.data)).filter(Boolean);
    return !texts.length || texts.some((text) => wanted.includes(fold(text)));
  };
  return elements.filter(
    (element) =>
      (isControl(element) || roleOf(element) === "heading") && couldFit(element) && passes(element),
  );
}
