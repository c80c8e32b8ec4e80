// Whether the click on an option had any effect. The text of a search looks just like a choice.

/**
 * @typedef {object} Picking
 * @property {Element} option
 * @property {() => Element | undefined} offered The option that has its name now.
 * @property {string} before The signs of a choice ahead of the click.
 * @property {boolean} isTied The field says that the option's list is its own.
 * @property {"redrawn" | "removed" | null} lost Why the press made no click, if it made none.
 */

/** @type {Picking | null} */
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
 * @param {string} item
 */
function notePicking(field, option, item) {
  picking = {
    option,
    offered: () => optionsNamed(popupOptions(field), item)[0],
    before: signsOfChoice(field),
    isTied: popupsOf(field).some((popup) => isInside(option, popup)),
    lost: null,
  };
}

/** @param {Element} element */
function noteLostClick(element) {
  if (picking?.option === element) picking.lost = picking.offered() ? "redrawn" : "removed";
}

/** @param {Element} element */
function noteClick(element) {
  if (picking?.option === element) picking.lost = null;
}

/**
 * "lost" if the option has to be clicked again, "ignored" if the field holds only the text of the
 * search, or null if there is no such doubt.
 * @param {number} number
 */
function doubtAboutPick(number) {
  const field = comboBoxOf(number);
  const entry = textEntryOf(field);
  const { option, before, isTied, lost } = picking;
  if (signsOfChoice(field) !== before) return null;
  const offered = picking.offered();
  const isTyped = isTypedInto(entry);
  const isUncarried = isTyped && isUnchosen(entry);
  // A list that acts on the press removes its options too, so a removal alone is no doubt.
  if (lost === "redrawn" || (lost && isUncarried)) {
    // The press took the focus from the field, which may have closed the list since.
    if (!offered) return isTyped ? "ignored" : null;
    // Where several can be chosen, a second click would take the choice away.
    return isInMultiple(offered) && isChosen(offered) ? null : "lost";
  }
  // A list that has no tie to the field may be another one, which turned up at the same time.
  const mayBeStray = isTyped && offered === option && !isTied && !sendsOwnText(entry);
  return (offered && isUncarried) || mayBeStray ? "ignored" : null;
}
