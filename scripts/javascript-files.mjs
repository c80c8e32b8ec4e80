// Which JavaScript files the checks cover.

export const PAGE_FOLDER = "runner/drivers/browser/page";

/** These have no type annotations. Take a file off the list when you add them. */
export const UNCHECKED = [
  ..."calls changes describe find forms labels listening pointing reading roles suspects text tree"
    .split(" ")
    .map((part) => `${PAGE_FOLDER}/${part}.js`),
  "runner/human/templates/page.js",
];
