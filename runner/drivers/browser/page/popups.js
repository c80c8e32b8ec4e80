// Choosing in a combo box's pop-up: which options it offers, and how to reach the one that is wanted.

const OPTION_ROLES = words("option menuitem menuitemradio menuitemcheckbox treeitem");
const SCROLLING_SLICE = 400;

/**
 * What was displayed before the combo box was opened, and so is not its pop-up.
 * @type {WeakSet<Element>}
 */
let beforeOpening = new WeakSet();

/** @param {number} number */
function comboBoxOf(number) {
  const element = elementOf(number);
  return frontOf(element) ?? element;
}

/**
 * Starts a choice, and says what there is to operate.
 * @param {number} number
 */
function beginChoice(number) {
  const field = comboBoxOf(number);
  const isOpen = isExpanded(field);
  const shown = isOpen ? [] : subtree(searchRoot()).filter(isDrawn);
  // A list that has no tie to its field may be open already, after a `fill` or a click.
  const mayBeOwn = (/** @type {Element} */ each) =>
    isInside(focusedElement(), field) && OPTION_ROLES.has(roleOf(each));
  beforeOpening = new WeakSet(shown.filter((each) => !mayBeOwn(each)));
  openedEarlier = isOpen;
  noteEntering(textEntryOf(field) ?? field);
  return { ...comboState(number), field: numberOf(field) };
}
let openedEarlier = false;

/** @param {Element} field */
const isExpanded = (field) =>
  [field, textEntryOf(field), closest(parentOf(field), isComboBox), arrowOf(field)].some(
    (each) => each && ariaState(each, "aria-expanded"),
  );

/**
 * The one button with which a combo box opens its list, if it has one.
 * @param {Element} field
 * @param {Element} box Where to look.
 */
function arrowOf(field, box = frameOf(field)) {
  const isArrow = (/** @type {Element} */ each) =>
    roleOf(each) === "button" &&
    isDrawn(each) &&
    each.hasAttribute("aria-haspopup") &&
    each !== field;
  const arrows = subtree(box).filter(isArrow);
  return arrows.length === 1 ? arrows[0] : null;
}

/**
 * The innermost blocks of text, which are the options of a list that has no roles.
 * @param {Element[]} elements
 */
function textBlocks(elements) {
  const among = new Set(elements);
  const hasText = (/** @type {Element} */ each) =>
    drawnChildren(each).some((node) => isText(node) && node.data.trim());
  const blocks = elements.filter(hasText).map((each) => closest(each, (up) => !flowsInline(up)));
  return [...new Set(blocks)].filter(
    (each) =>
      among.has(each) &&
      rectOf(each).height > 1 &&
      !each.closest("[aria-live], [role=status], [role=alert]"),
  );
}

/** @param {Element[]} elements */
function optionsAmong(elements) {
  const shown = [...new Set(elements)].filter((each) => isShown(each) && !each.closest("select"));
  const options = shown.filter((each) => OPTION_ROLES.has(roleOf(each)));
  const isDataRow = (/** @type {Element} */ each) =>
    roleOf(each) === "row" && subtree(each).some((part) => roleOf(part) === "cell");
  const radios = shown.filter((each) => roleOf(each) === "radio");
  return [options, shown.filter(isDataRow), radios].find((some) => some.length) ?? [];
}

/**
 * @param {Element} field
 * @returns {Element[]}
 */
function popupOptions(field) {
  const frame = frameOf(field);
  const search = searchEntryOf(field);
  const lists = [...popupsOf(field), ...(search ? popupsOf(search) : [])];
  const own = optionsAmong(lists.flatMap(subtree));
  if (own.length) return own;
  const isNew = (/** @type {Element} */ each) => !beforeOpening.has(each) && isDrawn(each);
  // A list for screen readers may have no size, and stand beside the one that is drawn.
  const panels = lists
    .filter((list) => list.checkVisibility())
    .map((list) => closest(list, isDrawn))
    .filter((panel) => panel && !isInside(field, panel));
  if (panels.length) return textBlocks(panels.flatMap(subtree).filter(isDrawn));
  const appeared = subtree(searchRoot()).filter(isNew);
  const chips = chipListOf(field);
  const whole = chips ? closest(chips, isComboBox) : field;
  const inside = optionsAmong(subtree(whole).filter((each) => !isInside(each, chips)));
  if (inside.length || chips) return inside;
  const isFloating = (/** @type {Element} */ each) =>
    !isInside(field, closest(each, (up) => /absolute|fixed/.test(styleOf(up).position)) ?? field);
  const named = appeared.filter(
    (each) => OPTION_ROLES.has(roleOf(each)) && !each.closest("select"),
  );
  if (named.length) return named.some(isFloating) ? named.filter(isFloating) : named;
  if (openedEarlier) return [];
  const { bottom, top } = rectOf(frame);
  const isAttached = (/** @type {Element} */ each) =>
    rectOf(each).top < bottom + 500 && rectOf(each).bottom > top - 500;
  const popup = appeared.filter((each) => isFloating(each) && isAttached(each));
  const rows = optionsAmong(popup);
  return rows.length ? rows : textBlocks(popup).filter((each) => !isInside(each, frame));
}

/**
 * An input that is out of sight, or asks for no keyboard, only holds the focus for its list.
 * @param {any} entry
 */
const takesTyping = (entry) =>
  !!entry && !isReadOnly(entry) && !isClipped(entry) && entry.inputMode !== "none";

/**
 * Where text narrows the list: the field itself, or a search box that came with the pop-up.
 * @param {Element} field
 * @returns {Element | null}
 */
function searchEntryOf(field) {
  const own = textEntryOf(field);
  if (takesTyping(own)) return own;
  const isSearch = (/** @type {Element} */ each) =>
    takesText(each) && takesTyping(each) && isDrawn(each) && !isConcealed(each);
  const ids = popupsOf(field).map((popup) => popup.id);
  const isTied = (/** @type {Element} */ each) =>
    popupsOf(each).some((popup) => ids.includes(popup.id)) ||
    popupsOf(field).some((popup) => isInside(each, popup));
  const came = (/** @type {Element} */ each) =>
    openedEarlier ? each === focusedElement() : !beforeOpening.has(each);
  const entries = subtree(searchRoot()).filter(isSearch);
  const beside = entries.find(
    (each) =>
      each === focusedElement() &&
      isInside(each, parentOf(field)) &&
      suggests(each) &&
      !hasDrawnLabel(each),
  );
  const arrived = entries.filter(came);
  return entries.find(isTied) ?? beside ?? (arrived.length === 1 ? arrived[0] : null);
}

/**
 * The texts by which a person may name an option: all of it, its first line, or any cell of a row.
 * @param {Element} option
 * @returns {[string[], string[]]} Whole texts, and parts.
 */
function namesOfOption(option) {
  const whole = [choiceText(option), textOf(option)].filter(Boolean);
  const inner = subtree(option).filter(isDrawn);
  if (roleOf(option) === "row")
    return [whole, inner.filter((each) => roleOf(each) === "cell").map(textOf)];
  const lines = textBlocks(inner)
    .map(textOf)
    .filter((text) => /[\p{L}\p{N}]/u.test(text));
  return [whole, lines.slice(0, 1)];
}

/** @param {Element[]} options @param {string} item */
function optionsNamed(options, item) {
  const named = (/** @type {number} */ tier) =>
    innermost(options.filter((option) => namesOfOption(option)[tier].includes(normalize(item))));
  return named(0).length ? named(0) : named(1);
}

/** @param {Element} option */
const optionText = (option) => textOf(option) || choiceText(option);

/**
 * One look for an option. `option` is null while it is not offered.
 * @param {number} number
 * @param {string} item
 */
function findOption(number, item) {
  const field = comboBoxOf(number);
  const options = popupOptions(field);
  const matching = optionsNamed(options, item);
  const quoted = JSON.stringify(item);
  if (matching.length > 1) throw notReady(`has ${matching.length} options ${quoted}`);
  const [option] = matching;
  if (option && !isEnabled(option)) throw notReady(`has the option ${quoted} disabled`);
  if (option) notePicking(field, option, item);
  const search = searchEntryOf(field);
  const isBusy = (/** @type {Element} */ each) =>
    (each.ariaBusy === "true" || roleOf(each) === "progressbar") &&
    !beforeOpening.has(each) &&
    isDrawn(each);
  // Beside a list of the values, the pop-up's "selected" marks only the option under the pointer.
  const isTaken = (/** @type {Element} */ each) => !chipListOf(field) && isChosen(each);
  return {
    option: option ? numberOf(option) : null,
    text: option ? textOf(option) : null,
    names: option ? namesOfOption(option).flat() : [],
    chosen: !!option && isTaken(option),
    many: options.some(isInMultiple),
    offered: options.slice(0, 200).map(optionText),
    selected: options.filter(isTaken).map(optionText),
    suggests: options.some((each) => OPTION_ROLES.has(roleOf(each)) && isEnabled(each)),
    search: search && numberOf(search),
    busy: !option && subtree(searchRoot()).some(isBusy),
  };
}

/** @param {Element} option */
const isInMultiple = (option) => !!closest(option, (up) => up.ariaMultiSelectable === "true");

/** @param {Element} field */
const optionsOf = (field) => (roleOf(field) === "listbox" ? choicesIn(field) : popupOptions(field));

/**
 * The pane in which a field's options scroll, if they do.
 * @param {Element} field
 */
function listPaneOf(field) {
  const scrolls = (/** @type {Element} */ each) =>
    each.scrollHeight > each.clientHeight + 1 && !/visible|clip/.test(styleOf(each).overflowY);
  const [first] = optionsOf(field);
  const pane = first && closest(parentOf(first), scrolls);
  return pane && (pane === field || !isInside(field, pane)) ? pane : null;
}

/**
 * Scrolls a list that draws only some options. Gives "found", "end", or "more" after a while.
 * @param {number} number
 * @param {string} item
 * @param {boolean} fromTop
 */
async function scrollToOption(number, item, fromTop) {
  const field = comboBoxOf(number);
  const offered = () => optionsOf(field);
  const pane = listPaneOf(field);
  if (!pane) return "end";
  const until = performance.now() + SCROLLING_SLICE;
  for (let toTop = fromTop && pane.scrollTop > 0; performance.now() < until; toTop = false) {
    const [before, drawn] = [pane.scrollTop, pane.textContent];
    const edge = rectOf(pane).top;
    const last = Math.max(...offered().map((option) => rectOf(option).bottom - edge));
    // All that is drawn has been looked at, which may be more than one page.
    const step = Math.max(last - 1, pane.clientHeight * 0.9);
    pane.scrollTo({ top: toTop ? 0 : before + step, behavior: "instant" });
    if (pane.scrollTop === before) return "end";
    for (let frame = 0; frame < 6 && pane.textContent === drawn; frame++) await nextFrame();
    forget();
    if (optionsNamed(offered(), item).length) return "found";
  }
  return "more";
}

/** @param {number} number */
function comboState(number) {
  const field = comboBoxOf(number);
  const entry = textEntryOf(field);
  const frame = frameOf(field);
  const declaresList = ["aria-expanded", "aria-controls", "aria-owns"].some((name) =>
    field.hasAttribute(name),
  );
  return {
    open: isExpanded(field),
    text: textInEntry(entry),
    values: valuesShown(field).map(({ text }) => text),
    // Chosen values are drawn alike, which tells them from a unit or a hint beside them.
    looks: valuesShown(field).map(({ element }) => `${element.localName}.${element.className}`),
    // A bare caption that opens a list need not repeat the choice.
    showsChoice: isComboBox(field) && (declaresList || field.tabIndex >= 0),
    focused: isInside(focusedElement(), frame),
    editable: takesTyping(entry),
    awaitsButton: popupsOf(field).some((popup) =>
      subtree(parentOf(popup) ?? popup).some(
        (each) =>
          each.localName === "button" &&
          !isInside(field, parentOf(popup)) &&
          /\p{L}/u.test(textOf(each)) &&
          isDrawn(each),
      ),
    ),
  };
}

/**
 * What to click to open a combo box, and where. The middle of the frame may be a value's cross.
 * @param {number} number
 * @param {boolean} byButton Its arrow, for one that a click on the field does not open.
 */
function openerOf(number, byButton) {
  const field = comboBoxOf(number);
  const frame = frameOf(field);
  if (byButton) {
    const arrow = arrowOf(field, frame === field ? parentOf(field) : frame);
    return arrow && numberOf(arrow);
  }
  const entry = textEntryOf(field);
  const isReachable =
    entry && !isConcealed(entry) && rectOf(entry).width > 8 && probeScrolling(entry, null).point;
  return numberOf(isReachable ? entry : frame);
}

/**
 * The cross on a chosen value, if it has one.
 * @param {number} number
 * @param {string} text
 */
function removerOf(number, text) {
  const field = comboBoxOf(number);
  const values = valuesShown(field);
  const value = values.find((each) => each.text === text)?.element;
  const others = [textEntryOf(field), ...values.map((each) => each.element)].filter(
    (each) => each && each !== value,
  );
  const isCross = (/** @type {Element} */ each) =>
    isDrawn(each) &&
    !isInside(value, each) &&
    (roleOf(each) === "button" || each.localName === "svg" || /^[×✕✖]$/.test(textOf(each)));
  for (let chip = value; chip && chip !== frameOf(field); chip = parentOf(chip)) {
    if (others.some((other) => isInside(other, chip))) break;
    const cross = subtree(chip).findLast(isCross);
    if (cross) return numberOf(cross);
  }
  return null;
}

/**
 * Whether typed text outlives the leaving of its field, as free text does.
 * @param {number} number
 */
async function keepsText(number) {
  const entry = textEntryOf(comboBoxOf(number));
  const typed = exactValue(entry);
  entry.blur();
  await awaitReaction([entry]);
  return (
    entry.isConnected &&
    exactValue(entry) === typed &&
    !isUnchosen(entry) &&
    entry.ariaInvalid !== "true"
  );
}
