// Noticing that the page has changed, is moving, or is still loading.

let changed = false;
let wake = null;
let lastMotion = -Infinity;
let watchedDocument = null;

function noteChange() {
  changed = true;
  wake?.();
}

const observer = new MutationObserver((records) => {
  for (const { attributeName, oldValue, target } of records) {
    if (attributeName === "style" || attributeName === "transform") lastMotion = performance.now();
    if (attributeName === "type" && oldValue === "password") passwords.add(target);
  }
  noteChange();
});

const CHANGE_EVENTS = words(`input change focusin focusout toggle load transitionend animationend
  readystatechange DOMContentLoaded`);
const watched = new WeakSet();

function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    attributes: true,
    attributeOldValue: true,
  });
  for (const type of CHANGE_EVENTS)
    root.addEventListener(type, noteChange, { capture: true, passive: true });
  root.addEventListener("scroll", () => (lastMotion = performance.now()), {
    capture: true,
    passive: true,
  });
}

// A new frame's first navigation swaps the document and keeps this script.
function watchDocument() {
  if (watchedDocument === document) return;
  watch((watchedDocument = document));
  noteChange();
}

async function nextChange() {
  if (!changed) await new Promise((resolve) => (wake = resolve));
  wake = null;
  changed = false;
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
// A tab in the background draws no frames.
const nextFrame = () => Promise.race([new Promise(requestAnimationFrame), pause(100)]);

async function twoFrames() {
  await nextFrame();
  await nextFrame();
}

// Pages attach their handlers as late as the load event, but one slow image must not stop a run.
const LOAD_GRACE = 1000;
const LOADING_PATIENCE = 5000;
const timing = () => performance.getEntriesByType("navigation")[0];
// A document that a script writes stays "loading" if the script does not close it.
const isWritten = () => !timing() || timing().name === "about:blank" || timing().loadEventEnd > 0;
const isUnfinished = () => document.readyState !== "complete" && !isWritten();
const isLoading = () => isUnfinished() && !timing().domContentLoadedEventEnd;
const isArriving = () =>
  isLoading() ||
  (isUnfinished() && performance.now() < timing().domContentLoadedEventEnd + LOAD_GRACE);

async function arrival(patience) {
  const until = performance.now() + patience;
  while (isArriving() && performance.now() < until) await pause(4);
}

const PAINT_ONLY =
  /^(offset|computedOffset|easing|composite|opacity|filter|fill|stroke.*|background.*|outline.*|.*[cC]olor|.*Shadow)$/;
const movesThings = (animation) =>
  animation.playState === "running" &&
  animation.effect
    .getKeyframes()
    .some((frame) => Object.keys(frame).some((property) => !PAINT_ONLY.test(property)));
const mayBeMoving = () =>
  performance.now() - lastMotion < 60 || document.getAnimations().some(movesThings);
