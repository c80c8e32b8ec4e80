// Whether the click on an option had any effect. The text of a search looks just like a choice.

/** @type {{option: Element, before: string, isTied: boolean} | null} */
let picking = null;

/**
 * All that a choice may change in a field.
 * @param {Element} field
 */
function signsOfChoice(field) {
  const entry = textEntryOf(field);
  const carried = typedInto.get(entry)?.carriers.map(([input]) => input.value);
  return JSON.stringify([textInEntry(entry), valuesShown(field).map(({ text }) => text), carried]);
}

/**
 * @param {Element} field
 * @param {Element} option The one that is clicked next.
 */
function notePicking(field, option) {
  const isTied = popupsOf(field).some((popup) => isInside(option, popup));
  picking = { option, before: signsOfChoice(field), isTied };
}

/**
 * "lost" if the option has to be clicked again, "ignored" if the field holds only the text of the
 * search, or null if there is no such doubt.
 * @param {number} number
 * @param {string} item
 */
function doubtAboutPick(number, item) {
  const field = comboBoxOf(number);
  const entry = textEntryOf(field);
  const { option, before, isTied } = picking;
  if (signsOfChoice(field) !== before) return null;
  if (lostClick) {
    const [twin] = optionsNamed(popupOptions(field), item);
    // A list may act on the press, and a second click could take that choice away.
    if (twin) return isInMultiple(twin) && isChosen(twin) ? null : "lost";
    // The press took the focus from the field, and that may have closed the redrawn list since.
    return isTypedInto(entry) && (lostClick.wasRedrawn || isUnchosen(entry)) ? "ignored" : null;
  }
  if (!isTypedInto(entry) || !option.isConnected || !isDrawn(option)) return null;
  // A list that has no tie to the field may be another one, which turned up at the same time.
  return isUnchosen(entry) || (!isTied && !sendsOwnText(entry)) ? "ignored" : null;
}
