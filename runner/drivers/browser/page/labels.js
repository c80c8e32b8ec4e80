// Which field a caption belongs to: by what the page declares, or else by where they stand.

const bare = (caption) => caption.replace(/[\s:*：]+$/, "");
const bareMatch = (match) =>
  match.how === "matches" ? match : { ...match, text: bare(match.text) || match.text };
const ownLabel = (field) => declaredName(field) || contentName(field) || tooltipOf(field);
const hasDrawnLabel = (field) =>
  [...labelsOf(field), ...referenced(field, "aria-labelledby")].some(isDrawn);

// Fields by the horizontal bands that they cross, so that a long form is not searched for each caption.
const BAND = 100;
const bandOf = (y) => Math.floor(y / BAND);
const fieldBands = remembered(() => {
  const bands = new Map();
  for (const field of subtree(searchRoot())) {
    if (!isField(field) || !isDrawn(field) || isBehindModal(field)) continue;
    for (let band = bandOf(rectOf(field).top); band <= bandOf(rectOf(field).bottom); band++) {
      if (!bands.has(band)) bands.set(band, []);
      bands.get(band).push(field);
    }
  }
  return bands;
});

function fieldsBetween(top, bottom) {
  const fields = new Set();
  for (let band = bandOf(top); band <= bandOf(bottom); band++) {
    for (const field of fieldBands().get(band) ?? []) fields.add(field);
  }
  return [...fields];
}

const shareLine = (a, b) =>
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > Math.min(a.height, b.height) / 2;

function least(items, measure) {
  let best = null;
  for (const item of items) if (!best || measure(item) < measure(best)) best = item;
  return best;
}

// The page's pieces of text in reading order, and for each field how many of them precede it.
const textRuns = remembered(() => {
  const runs = [];
  const before = new Map();
  const visit = (node) => {
    if (isText(node)) return void (bare(node.data) && runs.push(node));
    if (isField(node)) before.set(node, runs.length);
    if (!isControl(node) || roleOf(node) === "radiogroup") drawnChildren(node).forEach(visit);
  };
  visit(searchRoot());
  return { runs, before };
});

// In "[x] Post [ ] Email" captions follow their boxes, which shows at the end of the line.
function captionsFollow(line) {
  const last = least(line, (field) => -rectOf(field).left);
  const { runs, before } = textRuns();
  const run = TOGGLES.has(roleOf(last)) && runs[before.get(last)];
  return !!run && shareLine(rectOf(run), rectOf(last)) && rectOf(run).left >= rectOf(last).left;
}

// A wrapper that holds one field and one caption ties them, also where the caption stands under it.
function soleFieldAround(caption) {
  const text = normalize(caption.data);
  for (let up = parentOf(caption); up && textOf(up) === text; up = parentOf(up)) {
    const fields = subtree(up).filter((each) => isField(each) && isDrawn(each));
    if (fields.length) return fields.length === 1 ? fields[0] : null;
  }
  return null;
}

const SLACK = 4;
const FURTHEST_BELOW = 200;

// The field, and whether it is "beside" or "below" the caption.
const fieldNear = remembered((caption) => {
  const rect = rectOf(caption);
  if (!hasArea(rect) || isBehindModal(caption)) return null;
  const isFree = (field) => field && !hasDrawnLabel(field);
  const line = fieldsBetween(rect.top, rect.bottom).filter(
    (field) => shareLine(rect, rectOf(field)) && !isInside(caption, field),
  );
  const next = least(
    line.filter((field) => rectOf(field).left >= rect.right - SLACK),
    (field) => rectOf(field).left,
  );
  const last = least(
    line.filter((field) => rectOf(field).right <= rect.left + SLACK),
    (field) => -rectOf(field).right,
  );
  if (isFree(last) && TOGGLES.has(roleOf(last)) && captionsFollow(line))
    return { field: last, where: "beside" };
  if (isFree(next)) return { field: next, where: "beside" };
  const partner = soleFieldAround(caption);
  if (isFree(partner)) return { field: partner, where: "below" };
  const distance = (field) => {
    const { left, right, top } = rectOf(field);
    return Math.hypot(Math.max(0, left - rect.right, rect.left - right), top - rect.bottom);
  };
  const lower = fieldsBetween(rect.bottom, rect.bottom + FURTHEST_BELOW).filter(
    (field) =>
      rectOf(field).top >= rect.bottom - SLACK && rectOf(field).top <= rect.bottom + FURTHEST_BELOW,
  );
  const below = least(lower, distance);
  return isFree(below) ? { field: below, where: "below" } : null;
});

// A piece of text can be a caption by itself, or together with its neighbours: "<b>Due</b> date".
function captionsOf(run) {
  const captions = [{ node: run, text: bare(normalize(run.data)) }];
  for (
    let parent = parentOf(run);
    parent && rawText(parent).length < 400;
    parent = parentOf(parent)
  ) {
    if (subtree(parent).some(isField)) break;
    captions.push({ node: run, text: bare(textOf(parent)) });
    if (!flowsInline(parent)) break;
  }
  return captions;
}
const isTiedElsewhere = (run) =>
  !!closest(run, (each) => each.localName === "label" && each.control);

const LABEL_RANKS = { declared: 0, placeholder: 1, beside: 2, below: 3, button: 4 };

// Each of `fields` that `test` names, with its rank.
function matchLabel(fields, test, counts) {
  const ranks = new Map();
  const holds = (text) => !!text && (test(bare(text)) || test(text));
  for (const field of narrowed(fields, test).filter(counts)) {
    const captions = [
      ownLabel(field),
      ...labelsOf(field).map((label) => normalize(captionText(label))),
    ];
    if (captions.some(holds))
      ranks.set(field, isField(field) ? LABEL_RANKS.declared : LABEL_RANKS.button);
    else if (holds(placeholderOf(field))) ranks.set(field, LABEL_RANKS.placeholder);
  }
  if (!test.asks && [...ranks.values()].includes(LABEL_RANKS.declared) && !declaredModal())
    return ranks;
  const wanted = new Set(fields);
  const blockOf = (run) => closest(parentOf(run), (up) => !flowsInline(up));
  for (const run of textRuns().runs) {
    if (test.whole && !suspectsOf(test).has(blockOf(run))) continue;
    if (!captionsOf(run).some(({ text }) => holds(text)) || isTiedElsewhere(run)) continue;
    const near = fieldNear(run);
    if (near && wanted.has(near.field)) {
      ranks.set(near.field, Math.min(ranks.get(near.field) ?? Infinity, LABEL_RANKS[near.where]));
    }
  }
  return ranks;
}

// The caption by which `matchLabel` finds this field.
function labelOf(field) {
  if (!isField(field)) return "";
  if (ownLabel(field)) return bare(ownLabel(field));
  const { runs, before } = textRuns();
  const place = before.get(field) ?? 0;
  const nearby = [
    ...runs.slice(Math.max(0, place - 6), place).reverse(),
    ...runs.slice(place, place + 1),
  ];
  const own = nearby.filter((run) => fieldNear(run)?.field === field && !isTiedElsewhere(run));
  const beside = own.find((run) => fieldNear(run).where === "beside");
  const run = beside ?? (placeholderOf(field) ? null : own[0]);
  return run ? captionsOf(run).at(-1).text : bare(placeholderOf(field));
}
