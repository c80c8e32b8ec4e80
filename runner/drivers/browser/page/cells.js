// What one cell of a table says: its text, or else its tick or icon.

const LARGEST_ICON = 48;
const SORT_ARROWS = /^([\s▲▼△▽▴▾↑↓↕⇅⇧⇩⬆⬇\p{Co}]\ufe0f?)+|([\s▲▼△▽▴▾↑↓↕⇅⇧⇩⬆⬇\p{Co}]\ufe0f?)+$/gu;

/** @param {Element} cell */
function cellText(cell) {
  const text = normalize(textWithValues(cell));
  if (!text) return normalize(marksIn(cell).join(" "));
  if (!cell.firstElementChild) return text;
  const radios = subtree(cell).filter((each) => roleOf(each) === "radio" && isShown(each));
  return radios.length > 1 ? radios.filter(isChosen).map(choiceText).join(", ") : text;
}

/**
 * The ticks and icons in an element that has no text.
 * @param {Element} element
 * @returns {string[]}
 */
function marksIn(element) {
  const toggles = subtree(element).filter((each) => checkedOf(each) !== null || isMixed(each));
  // A styled box may hide its input and draw something else, or wrap it in a second box.
  const boxes = innermost(toggles.filter((each) => isShown(each) || isDrawn(parentOf(each))));
  if (boxes.length) return boxes.map((box) => (isMixed(box) ? "mixed" : String(checkedOf(box))));
  return iconsIn(element, false);
}

/**
 * @param {Element} element
 * @param {boolean} inControl An unnamed icon on a button is a thing to do, and no value.
 * @returns {string[]}
 */
function iconsIn(element, inControl) {
  if (styleOf(element).opacity === "0" || isField(element)) return [];
  const children = drawnChildren(element).filter(isElement);
  const inside = inControl || isControl(element);
  const isGraphic = ["svg", "img", "canvas"].includes(element.localName);
  const inner = isGraphic ? [] : children.flatMap((child) => iconsIn(child, inside));
  if (inner.some((icon) => !icon.startsWith("[icon "))) return inner;
  const glyph = generatedText(element, "::before") + generatedText(element, "::after");
  const shape = isGraphic || !children.length ? shapeOf(element, glyph) : "";
  if (!isDrawn(element) || !(inner.length || shape || glyph.trim() || children.length)) return [];
  const name = declaredName(element) || tooltipOf(element);
  // A cell's own label often names its column, also when the cell is empty.
  if (name && (!isCell(element) || inner.length || shape)) return [name];
  if (/[^\s\p{Co}]/u.test(glyph) && !isCell(element)) return [glyph];
  if (isCell(element) && /^\s*\p{S}+\s*$/u.test(glyph)) return [glyph];
  return shape && !inside ? [`[icon ${shortHash(shape)}]`] : inner;
}

/**
 * What tells one unnamed icon from another, or "" if the element draws none.
 * @param {Element} element
 * @param {string} glyph
 */
function shapeOf(element, glyph) {
  const { color, backgroundColor, backgroundImage, maskImage } = styleOf(element);
  const { width, height } = rectOf(element);
  if (width < 3 || height < 3) return "";
  if (element.localName === "svg") return element.innerHTML + color;
  // An image of one pixel only keeps room.
  if (element instanceof HTMLImageElement)
    return element.naturalWidth === 1 ? "" : `image ${element.getAttribute("src")}`;
  if (/\p{Co}/u.test(glyph)) return glyph + color;
  const { backgroundPosition } = styleOf(element);
  const pictures = [backgroundImage, maskImage].filter((image) => image?.startsWith("url"));
  if (pictures.length) return pictures.join().replaceAll(location.origin, "") + backgroundPosition;
  const isDot = !isCell(element) && width <= LARGEST_ICON && height <= LARGEST_ICON;
  return isDot && backgroundColor !== "rgba(0, 0, 0, 0)" ? backgroundColor : "";
}

/** @param {string} text */
function shortHash(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) >>> 0;
  return (hash % 0xfffffd).toString(16).padStart(6, "0");
}

/**
 * A column's name, which stays the same however the table is sorted.
 * @param {Element} cell
 */
function headerText(cell) {
  /** @param {Element} part */
  const isAside = (part) => {
    const { width, height } = rectOf(part);
    const isSortMark =
      /sort/i.test(tooltipOf(part) + part.getAttribute("aria-label")) &&
      !/\p{L}/u.test(rawText(part));
    const isForScreenReaders = width <= 1 && height <= 1 && styleOf(part).overflow !== "visible";
    return isSortMark || isForScreenReaders || part.getAttribute("aria-hidden") === "true";
  };
  /** @type {(part: Element) => string} */
  const seen = (part) => {
    if (isAside(part) || isField(part) || roleOf(part) === "columnheader") return "";
    return buttonCaption(part) ?? joinChildren(part, seen);
  };
  const text = normalize(joinChildren(cell, seen)).replace(SORT_ARROWS, "");
  if (text || subtree(cell).some(isField)) return text;
  const image = subtree(cell).find((each) => roleOf(each) === "img" && isDrawn(each));
  const named = image && !closest(image, (up) => roleOf(up) === "button") ? nameOf(image) : "";
  return textOf(cell) || named;
}
