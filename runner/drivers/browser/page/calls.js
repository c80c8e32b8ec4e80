// What the driver may call. Both ways it is one JSON text, which no page's toJSON can touch.

// These first give a page that is about to finish loading the time to do so.
const LOOKS = { find, frames, snapshot, windowFacts };
const CALLS = {
  ...LOOKS,
  ...{ matchPart, describeAll, elementAt, visibleTexts, fontPrint, arrival, stateOf },
  ...{ aim, aimThrough, pointInView, release, show, scroll, twoFrames },
  ...{ forKeys, focus, giveFocus, planFill, planSegments, setWhole, misread },
  ...{ planSelect, selectNative, choice, chosenBesides },
  ...{ frontAgrees, beginChoice, findOption, scrollToOption, comboState, openerOf, removerOf },
  ...{ keepsText, noteUnmatched, doubtAboutPick, readFields, fieldsAfterPress, withhold },
  ...{ holdSubmission, stopHolding, resumeSubmission },
  ...{ focusedFrame, watchPaste, pasteOutcome, endPaste },
  read: (number, what, name) =>
    (what === "value" ? chosenText(elementOf(number)) : null) ?? read(number, what, name),
  noteChosen: (number) => {
    const field = comboBoxOf(number);
    if (takesText(field)) chosenIn.add(field);
    noteChoiceMade(field);
  },
  requireRoomFor,
  findUndrawn,
  pagerOfTable,
  undrawnHintFor: (target, numbers) => undrawnHint(target, numbers.map(elementOf)),
  check: (request) => void usable(request),
  reveal: (number) => reveal(elementOf(number)),
  saveBlob: (href) => Object.assign(document.createElement("a"), { href, download: "" }).click(),
  ping: () => null,
  isOnPage: (number) => !!numbered.get(number)?.deref()?.isConnected,
  originOf: (number) => frameOrigin(elementOf(number)),
};
const LOOK_PATIENCE = 300;

async function call(message) {
  const [name, ...parameters] = JSON.parse(message);
  watchDocument();
  if (name === "nextChange") return nextChange().then(() => "{}");
  // Verdicts on patterns are about the texts of the look before.
  if (!parameters[0]?.answers) {
    if (name in LOOKS && isArriving()) await arrival(LOOK_PATIENCE);
    forget();
  }
  try {
    return JSON.stringify({ value: await CALLS[name](...parameters) });
  } catch (error) {
    return JSON.stringify(
      error instanceof Refusal
        ? error
        : { kind: "fault", message: `${name}: ${error.name}: ${error.message}` },
    );
  }
}

return { call, elementOf };
