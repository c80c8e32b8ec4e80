// The name that Chromium itself gives an element, which its developer tools and screen readers show.
// No script can ask for it, so this works it out. text.js has the plainer name that also matches.

/**
 * What one computation has met.
 * @typedef {object} Naming
 * @property {Element} root
 * @property {Set<Element>} visited
 * @property {boolean} referenced Inside what aria-labelledby names, which is not followed twice.
 * @property {boolean} hidden Inside a hidden element that it names, all of which counts.
 * @property {{value: boolean, styled: boolean}} met A field's value; a symbol or capitals from CSS.
 */

// These add only a name of their own to the name of what is around them, never their content.
const CLOSED_ROLES = words(`alert application article banner blockquote combobox complementary
  contentinfo dialog document feed figure form group img listbox log main menu menubar meter
  navigation note progressbar radiogroup row rowgroup scrollbar search separator slider spinbutton
  status table tablist tabpanel timer toolbar tree`);
// White space that parts two siblings, and that does not count at the ends of what holds them.
const GAP = "\u2009";
const GAPS_AT_ENDS = /^\u2009+|\u2009+$/g;
const RANGE_ROLES = words("meter progressbar scrollbar slider spinbutton");

const browserName = remembered((/** @type {Element} */ root) => {
  const met = { value: false, styled: false };
  const naming = { root, visited: new Set(), referenced: false, hidden: false, met };
  return { text: normalize(alternativeOf(root, naming).text), ...met };
});

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {{text: string, isContent: boolean}}
 */
function alternativeOf(element, naming) {
  const isRoot = element === naming.root && !naming.visited.size;
  naming.visited.add(element);
  const given = givenName(element, naming);
  if (given !== null) return { text: given, isContent: false };
  const role = roleOf(element);
  const isLayout =
    !element.hasAttribute("role") &&
    ["table", "rowgroup", "row", "group"].includes(role) &&
    element.localName !== "fieldset";
  const takesContent = isRoot
    ? NAMED_BY_CONTENT.has(role) || role === "term"
    : naming.referenced || isLayout || !CLOSED_ROLES.has(role);
  const content = takesContent ? contentOf(element, naming) : "";
  if (content.trim()) return { text: content, isContent: true };
  const takesTooltip = isRoot || naming.referenced || role !== "generic";
  const hint =
    (takesTooltip && tooltipOf(element)) || (isField(element) ? placeholderOf(element) : "");
  return { text: hint || content, isContent: !hint };
}

/**
 * The name that comes from anything but an element's content and tooltip, or null.
 * @type {(element: Element, naming: Naming) => string | null}
 */
function givenName(element, naming) {
  const value = element === naming.root ? null : embeddedValue(element);
  if (value !== null) naming.met.value = true;
  if (value) return value;
  if (!naming.referenced) {
    const text = referenced(element, "aria-labelledby")
      .map((/** @type {Element} */ each) => {
        const hidden = !isExposed(each) || !!closest(each, isAriaHidden);
        return alternativeOf(each, { ...naming, referenced: true, hidden }).text;
      })
      .join(" ");
    if (text.trim()) return text;
  }
  const label = element.getAttribute("aria-label");
  if (label?.trim()) return label;
  const caption =
    CAPTION_TAGS.has(element.localName) &&
    element.localName !== "figure" &&
    element.querySelector(`:scope > ${CAPTION_TAGS.get(element.localName)}`);
  if (caption && element.localName === "svg") return caption.textContent;
  const captions = (caption ? [caption] : labelsOf(element))
    .filter((/** @type {Element} */ each) => !naming.visited.has(each) && isExposed(each))
    .map((/** @type {Element} */ each) => alternativeOf(each, naming).text)
    .join(" ");
  if (captions.trim()) return captions;
  return CAPTION_TAGS.has(element.localName) ? null : nativeName(element) || null;
}

/**
 * What a field adds to a name that it is part of. A password adds nothing.
 * @param {Element} element
 */
function embeddedValue(element) {
  const role = roleOf(element);
  if (RANGE_ROLES.has(role))
    return element.getAttribute("aria-valuetext") ?? valueOf(element) ?? "";
  if (!["textbox", "searchbox", "combobox", "listbox"].includes(role)) return null;
  return valueOf(element) ?? "";
}

/** @param {Element} element */
const isAriaHidden = (element) => element.getAttribute("aria-hidden") === "true";
/** @param {Element} element */
const isExposed = (element) =>
  displayOf(element) === "contents" || element.checkVisibility({ visibilityProperty: true });

/** Each element that aria-owns has moved, with its new parent. */
const owners = remembered(() => {
  const moved = new Map();
  for (const owner of subtree(document.documentElement)) {
    if (!owner.hasAttribute("aria-owns")) continue;
    for (const owned of referenced(owner, "aria-owns"))
      if (!moved.has(owned) && !isInside(owner, owned)) moved.set(owned, owner);
  }
  return moved;
});

/** @type {(element: Element, naming: Naming) => string} */
function contentOf(element, naming) {
  if (OPAQUE.has(element.localName)) return "";
  const isFolded = element.localName === "details" && !element.hasAttribute("open");
  const children = [
    ...childrenOf(element).filter(
      (/** @type {Element} */ node) =>
        !(node.id && owners().has(node)) && (!isFolded || node.localName === "summary"),
    ),
    ...referenced(element, "aria-owns").filter(
      (/** @type {Element} */ each) => owners().get(each) === element,
    ),
  ];
  /** @param {string} pseudo */
  const generated = (pseudo) => {
    const text = naming.hidden ? "" : generatedText(element, pseudo);
    if (!text) return "";
    if (!/[\p{L}\p{N}]/u.test(text)) naming.met.styled = true;
    const style = getComputedStyle(element, pseudo);
    const shown = transformed(text, style, naming);
    return style.display === "inline" ? shown : ` ${shown} `;
  };
  let text = generated("::before");
  for (const node of children) {
    if (isElement(node)) text += contributionOf(node, element, naming);
    else if (isText(node) && naming.hidden)
      text += displayOf(element) === "none" || !isExposed(element) ? ` ${node.data} ` : node.data;
    else if (isText(node) && styleOf(element).visibility === "visible")
      text += transformed(node.data, styleOf(element), naming);
  }
  return text + generated("::after");
}

/** @type {(child: Element, parent: Element, naming: Naming) => string} */
function contributionOf(child, parent, naming) {
  if (UNDRAWN.has(child.localName)) return "";
  if (!naming.hidden && displayOf(child) === "none") return "";
  const isApart =
    !flowsInline(child) ||
    parentOf(child) !== parent ||
    (isControl(child) && roleOf(child) !== "link");
  const isSilent =
    (naming.visited.has(child) && !naming.referenced) || (!naming.hidden && isAriaHidden(child));
  if (isSilent)
    return (isApart && !displayOf(child).startsWith("inline")) || child === naming.root ? " " : "";
  const isVisible = naming.hidden || styleOf(child).visibility === "visible";
  const { text, isContent } = isVisible
    ? alternativeOf(child, naming)
    : { text: "", isContent: true };
  if (
    !text &&
    displayOf(child).startsWith("inline") &&
    child.localName !== "br" &&
    !isControl(child)
  )
    return "";
  if (!displayOf(child).startsWith("inline") && displayOf(child) !== "contents")
    return GAP + text.trim() + GAP;
  if (isApart || !isContent) return child.localName === "br" ? " " : GAP + text.trim() + GAP;
  const isOwnNode = generatedText(child, "::before") || generatedText(child, "::after");
  return isOwnNode ? text.replace(GAPS_AT_ENDS, "") : text;
}

/** @type {(text: string, style: CSSStyleDeclaration, naming: Naming) => string} */
function transformed(text, { textTransform }, naming) {
  if (textTransform === "none") return text;
  naming.met.styled = true;
  if (textTransform === "uppercase") return text.toUpperCase();
  if (textTransform === "lowercase") return text.toLowerCase();
  if (textTransform !== "capitalize") return text;
  return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu, (letter) => letter.toUpperCase());
}

/**
 * The text that CSS puts before or after an element, or the one that it gives in its place.
 * @type {(element: Element, pseudo: string) => string}
 */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === "none" || content === "normal") return "";
  if (style.display === "none" || style.visibility !== "visible") return "";
  let text = "";
  const pieces = /url\("(?:[^"\\]|\\.)*"\)|"((?:[^"\\]|\\.)*)"|attr\(([\w-]+)\)|(\/)/g;
  for (const [, quoted, attribute, slash] of content.matchAll(pieces)) {
    if (slash) text = "";
    else if (attribute) text += element.getAttribute(attribute) ?? "";
    else if (quoted) text += quoted.replace(/\\[0-9a-f]+ ?|\\(.)/g, (_, kept) => kept ?? " ");
  }
  return text;
}

/**
 * Whether either of an element's names passes a test.
 * @type {(element: Element, test: (text: string) => boolean) => boolean}
 */
const hasName = (element, test) => test(plainName(element)) || test(browserName(element).text);

// The name that is reported. One that holds a field's value or an icon's glyph is no use in a recipe.
const nameOf = remembered((/** @type {Element} */ element) => {
  const { text, value, styled } = browserName(element);
  if (value) return plainName(element);
  if (styled) return plainName(element) || (/[\p{L}\p{N}]/u.test(text) ? text : "");
  return text || plainName(element);
});
