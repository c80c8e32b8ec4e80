// Combo boxes that a library draws, as a person sees them: the frame, and what it shows as chosen.

const DEEPEST_FRAME = 5;
const TALLEST_FRAME = 200;
const DATE_OR_TIME = /^(\d{1,4}([./-])\d{1,2}\2\d{2,4}|\d{1,2}:\d\d)\b/;

/**
 * A native control that is only kept for the form's sake.
 * @param {Element} field
 */
function isConcealed(field) {
  if (field.localName !== "select" && !takesText(field)) return false;
  const { width, height } = rectOf(field);
  const isOutOfReach = field.ariaHidden === "true" || styleOf(field).pointerEvents === "none";
  const isUnseen = styleOf(field).opacity === "0" && isOutOfReach;
  return !isDrawn(field) || (width <= 2 && height <= 2) || isUnseen || isClipped(field);
}

/**
 * It has a size, but lies in a box of a pixel or two, where only a screen reader finds it.
 * @param {Element} element
 */
const isClipped = (element) =>
  [element, parentOf(element)].some(
    (box) =>
      box &&
      displayOf(box) !== "contents" &&
      (styleOf(box).clipPath === "inset(50%)" ||
        (!/visible/.test(styleOf(box).overflow) &&
          Math.max(rectOf(box).width, rectOf(box).height) <= 2)),
  );

/**
 * The text that a person sees in a field's own input.
 * @param {Element | null} entry
 * @returns {string}
 */
const textInEntry = (entry) => (entry && !isClipped(entry) && exactValue(entry)) || "";

/**
 * The combo box that is drawn in place of a concealed control, if there is one.
 * @param {Element} field
 * @returns {Element | null}
 */
function frontOf(field) {
  if (!isConcealed(field) || (roleOf(field) === "combobox" && field.localName !== "select"))
    return null;
  const isFront = (/** @type {Element} */ each) =>
    each.localName !== "select" &&
    (roleOf(each) === "combobox" || /^(listbox|true)$/.test(each.ariaHasPopup ?? "")) &&
    isShown(each) &&
    !hasOtherLabel(each, field);
  const wrappers = [parentOf(field), parentOf(parentOf(field))].filter(
    (up) => up && subtree(up).filter((each) => each.localName === field.localName).length === 1,
  );
  const around = wrappers.find(isFront);
  const neighbours = [field.nextElementSibling, field.previousElementSibling].filter(Boolean);
  // A control that the page has put out of use has no front, though another field follows it.
  const isReplaced = isDrawn(field) || !labelsOf(field).length || labelsOf(field).some(isDrawn);
  return around ?? ((isReplaced && neighbours.flatMap(subtree).find(isFront)) || null);
}

/**
 * What a person sees and clicks in place of a concealed list that can still take the focus.
 * @param {Element} field
 * @returns {Element | null}
 */
function faceOf(field) {
  const isList = field.localName === "select" || (field.localName === "input" && isComboBox(field));
  if (!isList || !field.checkVisibility({ visibilityProperty: true }) || !isConcealed(field))
    return null;
  const face = field.localName === "select" ? isDrawn(field) && frontOf(field) : frameOf(field);
  return face && face !== field && isDrawn(face) ? face : null;
}

/**
 * A part of a widget that is no control for a person: it is kept out of sight for the form's sake,
 * or it repeats the control that has the label.
 * @param {Element} element
 */
function isInnerPart(element) {
  if (element.localName === "option") return isConcealed(element.closest("select") ?? element);
  if (!isField(element) && roleOf(element) !== "option") return false;
  if (isConcealed(element)) return givesWay(element) || !ownLabel(element);
  const box = closest(element, (up) => roleOf(up) === "combobox" && up.localName !== "select");
  if (!box || takesText(element)) return false;
  if (element === box) return !!controlBehind(box) && !!ownLabel(controlBehind(box));
  const isEcho = roleOf(element) === "textbox";
  return isEcho || isInside(element, chipListOf(box));
}

/**
 * The list box in which a combo box shows its values, if it has one apart from its pop-up.
 * @param {Element} field
 * @returns {Element | null}
 */
function chipListOf(field) {
  const box = closest(field, (up) => roleOf(up) === "combobox");
  const lists = subtree(box).filter(
    (each) => roleOf(each) === "listbox" && each.localName !== "select",
  );
  const staysInPlace = (/** @type {Element} */ list) =>
    closest(list, (up) => up === box || /absolute|fixed/.test(styleOf(up).position)) === box;
  return (lists.length > 1 && lists.find(staysInPlace)) || null;
}

/**
 * A label belongs to the concealed list, if a combo box is drawn in place of one.
 * @param {Element} field
 */
const controlBehind = (field) =>
  subtree(searchRoot()).find(
    (each) => each.localName === "select" && isDrawn(each) && frontOf(each) === field,
  );

/** @param {Element} front @param {Element} field */
const hasOtherLabel = (front, field) =>
  labelsOf(front).some((label) => isDrawn(label) && !labelsOf(field).includes(label));

/** @param {CSSStyleDeclaration} style */
const drawsEdge = (style) => parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none";

/**
 * The box that a person takes for the field. The input inside may be only as wide as its caret.
 * @param {Element} field
 * @returns {Element}
 */
function frameOf(field) {
  const own = textEntryOf(field) ?? field;
  if (own !== field || !takesText(field)) return field;
  const isOther = (/** @type {Element} */ each) =>
    !isInside(own, each) &&
    isField(each) &&
    roleOf(each) !== "listbox" &&
    !isConcealed(each) &&
    isDrawn(each);
  const isOutline = (/** @type {Element} */ each) =>
    styleOf(each).position === "absolute" &&
    drawsEdge(styleOf(each)) &&
    rectOf(each).top <= rectOf(own).top &&
    rectOf(each).bottom >= rectOf(own).bottom;
  let box = field;
  for (let depth = 0; box && depth <= DEEPEST_FRAME; box = parentOf(box), depth++) {
    const isLayout = ["cell", "row", "form", "group", "dialog"].includes(roleOf(box));
    if (rectOf(box).height > TALLEST_FRAME || subtree(box).some(isOther)) break;
    if (isLayout && (roleOf(box) !== "group" || box.localName === "fieldset")) break;
    const styles = [
      styleOf(box),
      getComputedStyle(box, "::before"),
      getComputedStyle(box, "::after"),
    ];
    const isOutlined = styles.some(drawsEdge) || [...box.children].some(isOutline);
    if (isOutlined && !isClipped(box)) return box;
    const wrapsValue = depth <= 2 && isClipped(field) && !isClipped(box) && hasText(box);
    if (box !== field && (roleOf(box) === "combobox" || wrapsValue)) return box;
  }
  return field;
}

/**
 * Text in the pale colour of a placeholder.
 * @param {Element} element
 */
function isPale(element) {
  const [red, green, blue, alpha = 1] = (styleOf(element).color.match(/[\d.]+/g) ?? []).map(Number);
  const isGrey = Math.max(red, green, blue) - Math.min(red, green, blue) < 30;
  return alpha < 0.5 || (isGrey && red >= 145 && red <= 200);
}

/**
 * The chosen values that a frame shows, each with the element that holds its text.
 * @param {Element} field
 * @returns {{text: string, element: Element}[]}
 */
function valuesShown(field) {
  const [frame, entry] = [frameOf(field), textEntryOf(field) ?? field];
  // A chosen value also turns pale while its list is open, or its field disabled.
  const goesByColour = isEnabled(field) && ariaState(field, "aria-expanded") !== true;
  const asides = [...labelsOf(entry), ...referenced(entry, "aria-describedby")].filter(
    (each) => !isInside(entry, each),
  );
  const popups = popupsOf(field).filter((popup) => !isInside(frame, popup));
  const isAside = (/** @type {Element} */ each) =>
    (asides.includes(each) && each.getAttribute("aria-hidden") !== "true") ||
    popups.includes(each) ||
    (roleOf(each) === "listbox" && !!chipListOf(field) && each !== chipListOf(field)) ||
    ["label", "legend", "svg"].includes(each.localName) ||
    each.hasAttribute("aria-live") ||
    (each.hasAttribute("data-placeholder") && !each.children.length && each !== frame) ||
    styleOf(each).opacity === "0" ||
    (hasArea(rectOf(each)) && rectOf(each).height <= 1) ||
    (roleOf(each) === "button" &&
      each.hasAttribute("aria-label") &&
      (!nameOf(each).includes(textOf(each)) || roleOf(parentOf(each)) === "option"));
  /** @type {Map<Element, string>} */
  const blocks = new Map();
  const visit = (/** @type {Element} */ element, /** @type {Element} */ block) => {
    for (const node of drawnChildren(element)) {
      if (isElement(node)) {
        if (!isAside(node)) visit(node, flowsInline(node) ? block : node);
      } else if (!/^\s*[×✕✖▾▼⌄]\s*$/.test(node.data) && !(goesByColour && isPale(element))) {
        blocks.set(block, (blocks.get(block) ?? "") + node.data);
      }
    }
  };
  visit(frame, frame);
  return [...blocks]
    .map(([element, text]) => ({ text: normalize(text), element }))
    .filter(({ text }) => text);
}

/**
 * What a drawn combo box holds; null for any other element.
 * @param {Element} element
 * @returns {string | null}
 */
function chosenText(element) {
  const field = element instanceof HTMLSelectElement && !element.value ? frontOf(element) : element;
  if (!field || !isComboBox(field) || field.localName === "select") return null;
  const entry = textEntryOf(field);
  if (entry && isPassword(entry)) return null;
  const shown = () => valuesShown(field).map(({ text }) => text);
  return textInEntry(entry) || shown().join(", ") || (entry && exactValue(entry)) || "";
}

/**
 * The lists that a combo box says are its own.
 * @param {Element} field
 * @returns {Element[]}
 */
function popupsOf(field) {
  const owners = [field, textEntryOf(field), closest(parentOf(field), isComboBox)].filter(Boolean);
  return owners.flatMap((each) => [
    ...referenced(each, "aria-controls"),
    ...referenced(each, "aria-owns"),
  ]);
}

// Plain inputs that turned out to have a list, when an option was chosen in it.
const chosenIn = new WeakSet();

/** @param {Element} element */
const isComboBox = (element) =>
  roleOf(element) === "combobox" ||
  chosenIn.has(element) ||
  (element.ariaAutoComplete === "list" && !!chipListOf(element)) ||
  (takesText(element) && /^(listbox|grid|tree)$/.test(element.ariaHasPopup ?? ""));

/**
 * Combo boxes whose text was typed and not chosen: what they showed before, and what the hidden
 * inputs held that would carry a choice. `unmatched` is text that was meant to name an option.
 * @type {WeakMap<Element, {text: string, carriers: [HTMLInputElement, string][], unmatched?: string}>}
 */
const typedInto = new WeakMap();

/** @param {Element} entry */
const isTypedInto = (entry) => typedInto.has(entry) && !!exactValue(entry);
/** @param {Element} field */
const noteChoiceMade = (field) => void typedInto.delete(textEntryOf(field) ?? field);

/** @param {Element} field A field whose text is about to be replaced. */
function noteTyping(field) {
  const entry = textEntryOf(field);
  if (!entry || entry.list || !suggests(field)) return;
  if (typedInto.has(entry)) return void delete typedInto.get(entry).unmatched;
  /** @type {[HTMLInputElement, string][]} */
  const carriers = carriersOf(entry).map((input) => [input, input.value]);
  typedInto.set(entry, { text: exactValue(entry), carriers });
  // The recipe goes on to pick a suggestion by its keys.
  entry.addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    if (event.key === "Enter") typedInto.delete(entry);
  });
}

/** @param {Element} field */
const suggests = (field) => isComboBox(field) || /list|both/.test(field.ariaAutoComplete ?? "");

/** @param {HTMLInputElement} entry */
function carriersOf(entry) {
  const isOther = (/** @type {Element} */ each) =>
    each !== entry &&
    isField(each) &&
    roleOf(each) !== "listbox" &&
    !isInside(entry, each) &&
    isDrawn(each);
  let box = /** @type {Element} */ (entry);
  while (parentOf(box) && box !== entry.form && !subtree(parentOf(box)).some(isOther))
    box = parentOf(box);
  const stem = (/** @type {string} */ name) => name.replace(/[^a-z]*(id|name|text|label)?$/i, "");
  // A hidden input that follows another combo box is that one's.
  const earlier = box.previousElementSibling;
  const isTaken = subtree(earlier?.previousElementSibling).some(isComboBox);
  return [...subtree(box), box.nextElementSibling, isTaken ? null : earlier].filter(
    (each) =>
      each &&
      inputType(each) === "hidden" &&
      each.form === entry.form &&
      !/csrf|token/i.test(each.name) &&
      // A field that has a name sends its own text.
      (!entry.name || stem(each.name) === stem(entry.name)),
  );
}

/**
 * The form would send a hidden input, which has not heard of the typed text.
 * @param {Element} entry
 */
function isUnchosen(entry) {
  const [before, text] = [typedInto.get(entry), exactValue(entry)];
  if (!before?.carriers.length || !text || text === before.text) return false;
  return before.carriers.every(([input, was]) => [was, ""].includes(input.value) && was !== text);
}

/**
 * Text that matched no option may stay, but only a later choice, or a sign that the application
 * takes the text itself, lets it be submitted.
 * @param {number} number
 */
function noteUnmatched(number) {
  const entry = textEntryOf(comboBoxOf(number));
  const typing = typedInto.get(entry);
  if (!typing) return;
  const isSearch = !!closest(entry, (up) => roleOf(up) === "search");
  // Date pickers call themselves combo boxes too.
  const opensCalendar = entry.ariaHasPopup === "dialog" || DATE_OR_TIME.test(exactValue(entry));
  if (!sendsOwnText(entry) && !isSearch && !opensCalendar) typing.unmatched = exactValue(entry);
}

/** @param {HTMLInputElement} entry */
const sendsOwnText = (entry) => !!(entry.name && entry.form);

/**
 * A list that keeps its choice in a script looks just like one that takes any text.
 * @param {Element} entry
 */
function isUnmatched(entry) {
  const [typing, text] = [typedInto.get(entry), exactValue(entry)];
  const isCarried = typing?.carriers.some(([input]) => input.value === text);
  return !!text && typing?.unmatched === text && typing.text !== text && !isCarried;
}

/** @param {Element} element */
const isMixed = (element) =>
  element.matches("input[type=checkbox]:indeterminate") ||
  [element.ariaChecked, element.ariaPressed].includes("mixed");

/**
 * The parts of a date or time that is entered piece by piece, in front of a concealed input.
 * @param {Element} field
 * @returns {Element[]}
 */
function segmentsOf(field) {
  if (!takesText(field) || !isConcealed(field)) return [];
  const others = subtree(parentOf(field)).filter((each) => each !== field && isField(each));
  return others.length > 1 && others.every((each) => roleOf(each) === "spinbutton") ? others : [];
}

/**
 * "YYYY", "MM" or "DD", by the range that a segment takes; "?" for any other.
 * @param {Element} segment
 */
function segmentKind(segment) {
  const [least, most] = [Number(segment.ariaValueMin), Number(segment.ariaValueMax)];
  if (most > 1000) return "YYYY";
  if (least === 1 && most === 12) return "MM";
  return least === 1 && most >= 28 && most <= 31 ? "DD" : "?";
}

/**
 * Each segment's number, with the keys that it gets. An ISO date goes into any order of segments.
 * @param {number} number
 * @param {string} text
 */
function planSegments(number, text) {
  const segments = segmentsOf(elementOf(number));
  const kinds = segments.map(segmentKind);
  const parts = [...(text.replace(/(?<=\d)T(?=\d)/, " ").match(/\d+|\p{L}+/gu) ?? [])];
  /** @type {ReturnType<typeof segmentKind>[]} */
  const ISO_ORDER = ["YYYY", "MM", "DD"];
  if (/^\d{4}-\d\d-\d\d/.test(text) && ISO_ORDER.every((kind) => kinds.slice(0, 3).includes(kind)))
    parts.splice(0, 3, ...kinds.slice(0, 3).map((kind) => parts[ISO_ORDER.indexOf(kind)]));
  if (text && parts.length !== segments.length)
    throw unsupported(`takes ${segments.length} parts: ${segments.map(nameOf).join(", ")}`);
  return segments.map((segment, index) => [numberOf(segment), parts[index] ?? ""]);
}
