// The text that an element shows, a field's value, and the accessible name.

// The same white space as Python's str.split, so that both sides agree on what is equal.
const SPACE = /[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]+/g;
const INVISIBLE = new RegExp(VOCABULARY.invisible, "gu");
const BEYOND_ASCII = /[^\0-\x7f]/;
const normalize = (text) =>
  (BEYOND_ASCII.test(text) ? text.replace(INVISIBLE, "").normalize("NFC") : text)
    .replace(SPACE, " ")
    .trim();

const OPAQUE = words("input textarea select iframe frame canvas video audio object");
const BUTTON_CAPTIONS = pairs("button: submit:Submit reset:Reset");
const flowsInline = (element) =>
  ["inline", "contents"].includes(displayOf(element)) && element.localName !== "br";
const isHidden = (element) =>
  UNDRAWN.has(element.localName) || displayOf(element) === "none" || isFolded(element);

function drawnChildren(element) {
  if (OPAQUE.has(element.localName)) return [];
  const children = childrenOf(element);
  if (element.localName === "details" && !element.open)
    return children.filter((node) => node.localName === "summary");
  const visible = styleOf(element).visibility === "visible";
  return children.filter((node) => (isElement(node) ? !isHidden(node) : visible && isText(node)));
}

function joinChildren(element, textOfChild) {
  let text = "";
  for (const node of drawnChildren(element)) {
    if (isText(node)) text += node.data;
    else text += flowsInline(node) ? textOfChild(node) : ` ${textOfChild(node)} `;
  }
  return text;
}

// Like joinChildren, but raised and lowered digits stay so beside a number: $19⁹⁹ is not $1999.
function joinAsDrawn(element, textOfChild) {
  let text = "";
  let last = null;
  for (const node of drawnChildren(element)) {
    let piece = isText(node) ? node.data : textOfChild(node);
    if (isElement(node) && !flowsInline(node)) piece = ` ${piece} `;
    if (isDigit(piece[0]) && isDigit(text.at(-1))) {
      const [before, after] = [digitsFor(last, -1), digitsFor(node, 0)];
      const shift = (digits) => (run) => [...run].map((digit) => digits[digit]).join("");
      if (after && after !== before) piece = piece.replace(/^\d+/, shift(after));
      else if (before && !after) text = text.replace(/\d+$/, shift(before));
    }
    if (piece) last = node;
    text += piece;
  }
  return text;
}
const isDigit = (char) => char >= "0" && char <= "9";

// The digits that show how the start (0) or end (-1) of a node is shifted from the line, if it is.
function digitsFor(node, end) {
  if (isText(node)) return null;
  const { verticalAlign, position, top } = styleOf(node);
  const rise = position === "relative" ? -parseFloat(top) : parseFloat(verticalAlign);
  if (["super", "top", "text-top"].includes(verticalAlign) || rise > 1) return "⁰¹²³⁴⁵⁶⁷⁸⁹";
  if (verticalAlign === "sub" || rise < -1) return "₀₁₂₃₄₅₆₇₈₉";
  const inner = drawnChildren(node).at(end);
  return inner ? digitsFor(inner, end) : null;
}

function buttonCaption(element) {
  const usual = BUTTON_CAPTIONS.get(inputType(element));
  return usual === undefined ? null : (element.getAttribute("value") ?? usual);
}

// Without the values of the fields inside, so that filling one does not change its label's text.
const rawText = remembered((element) => buttonCaption(element) ?? joinAsDrawn(element, rawText));

const showsValue = (element) =>
  takesText(element) || ["select", "input"].includes(element.localName);
const textOf = remembered((element) =>
  normalize((showsValue(element) ? valueOf(element) : null) ?? rawText(element)),
);

const textWithValues = (element) =>
  (showsValue(element) ? valueOf(element) : null) ??
  buttonCaption(element) ??
  joinAsDrawn(element, textWithValues);

const valueOf = (element) => (isPassword(element) ? null : exactValue(element));

function exactValue(element) {
  const role = roleOf(element);
  if (element.localName === "select")
    return [...element.selectedOptions].map((option) => option.label).join(", ");
  if (inputType(element) === "file") return [...element.files].map((file) => file.name).join(", ");
  if (isEditingHost(element)) return editedText(element);
  if (takesText(element) || inputType(element) === "range") return element.value;
  if (element.localName === "progress" || element.localName === "meter")
    return String(element.value);
  if (role === "radiogroup" || role === "listbox")
    return choicesIn(element).filter(isChosen).map(choiceText).join(", ");
  const number = element.getAttribute("aria-valuenow") ?? element.getAttribute("aria-valuetext");
  if (number !== null) return number;
  if (!FIELDS.has(role) || TOGGLES.has(role)) return null;
  const inner = subtree(element).find(takesText);
  return inner ? valueOf(inner) : normalize(rawText(element));
}

// One line for each block or <br>. innerText would count the empty ones twice.
function editedText(element) {
  const lines = [];
  let open = false;
  const add = (text) => {
    if (!open) lines.push("");
    lines[lines.length - 1] += text;
    open = true;
  };
  const visit = (node) => {
    if (isText(node)) {
      const kept = styleOf(parentOf(node)).whiteSpace !== "normal";
      if (kept || /[^ \t\n]/.test(node.data) || open)
        add(kept ? node.data : node.data.replace(/[ \t\n]+/g, " "));
      return;
    }
    if (node.localName === "br") add("");
    if (!flowsInline(node)) open = false;
    drawnChildren(node).forEach(visit);
    if (!flowsInline(node)) open = false;
  };
  visit(element);
  return lines.join("\n").replaceAll("\xa0", " ");
}

// Asking each field for its `labels` would search the whole document each time.
const labelsByControl = remembered(() => {
  const labels = new Map();
  for (const label of subtree(document.documentElement)) {
    const control = label.localName === "label" && label.control;
    if (control) labels.set(control, [...(labels.get(control) ?? []), label]);
  }
  return labels;
});
const LABELABLE = words("button input meter output progress select textarea");
const labelsOf = (element) =>
  ((LABELABLE.has(element.localName) || element.localName.includes("-")) &&
    labelsByControl().get(element)) ||
  [];

const referenced = (element, attribute) =>
  (element.getAttribute(attribute)?.split(/\s+/) ?? [])
    .map((id) => element.getRootNode().getElementById(id))
    .filter(Boolean);

// What an element adds to the name of one that is named by its content.
const spokenText = remembered((element) => {
  if (element.getAttribute("aria-hidden") === "true" || isField(element)) return "";
  if (["menu", "group"].includes(element.getAttribute("role"))) return "";
  const own = element.getAttribute("aria-label")?.trim() || nativeName(element);
  return own || joinChildren(element, spokenText);
});

const captionText = (caption) =>
  caption.getAttribute("aria-label") ||
  (caption.checkVisibility({ visibilityProperty: true })
    ? joinChildren(caption, spokenText)
    : caption.textContent);

const CAPTION_TAGS = pairs("fieldset:legend table:caption figure:figcaption svg:title");
function nativeName(element) {
  const tag = element.localName;
  if (tag === "img" || tag === "area" || inputType(element) === "image")
    return element.getAttribute("alt");
  if (tag === "option" || tag === "optgroup") return element.label;
  const caption =
    CAPTION_TAGS.has(tag) && element.querySelector(`:scope > ${CAPTION_TAGS.get(tag)}`);
  if (!caption) return buttonCaption(element);
  return tag === "svg" ? caption.textContent : captionText(caption);
}

const declaredName = remembered((element) => {
  const from = (captions) => captions.map(captionText).join(" ").trim();
  return normalize(
    from(referenced(element, "aria-labelledby")) ||
      element.getAttribute("aria-label")?.trim() ||
      from(labelsOf(element)) ||
      nativeName(element) ||
      "",
  );
});

const NAMED_BY_CONTENT =
  words(`button cell checkbox columnheader heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);
const tooltipOf = (element) => normalize(element.getAttribute("title") ?? "");
const placeholderOf = (element) =>
  normalize(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder") ?? "");

// A name without fields' values and without what CSS adds. names.js has the browser's own.
const plainName = remembered(
  (element) =>
    declaredName(element) || contentName(element) || tooltipOf(element) || placeholderOf(element),
);

function contentName(element) {
  const role = roleOf(element);
  if (role === "dialog") {
    const heading = subtree(element).find((each) => roleOf(each) === "heading" && isDrawn(each));
    return heading ? plainName(heading) : "";
  }
  if (!NAMED_BY_CONTENT.has(role)) return "";
  const name = normalize(joinChildren(element, spokenText));
  if (name || tooltipOf(element) || !CONTROLS.has(role)) return name;
  return subtree(element).map(tooltipOf).find(Boolean) ?? "";
}

const choicesIn = (group) =>
  subtree(group).filter((each) => ["option", "radio"].includes(roleOf(each)));
const isChosen = (choice) => !!(selectedOf(choice) || checkedOf(choice));
const choiceText = (choice) => nameOf(choice) || labelOf(choice);
