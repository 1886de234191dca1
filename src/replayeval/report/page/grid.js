// The grid of cases: which pass the filters, their order, and their rows and cells.
//
// A case is known by its number in `report.cases`. A row holds one number for each column, or
// null where the case did not run on that track or model.

const PAGE_ROWS = 200;
const TAGS = [...new Set(report.cases.flatMap((item) => item.tags))].sort();
const KINDS = {
  ...Object.fromEntries(Object.keys(MARKS).map((name) => [name, (item) => item.verdict === name])),
  regression: (item) => item.change === "regression",
  fix: (item) => item.change === "fix",
  new: (item) => item.change === "new",
  "with notes": (item) => item.notes.length > 0,
};

const grid = { wanted: new Set(), rows: [], drawn: 0 };

/** Lower comes first: regressions, other failures, missing evidence, and then passes. */
function urgency(number) {
  const { change, verdict } = report.cases[number];
  return change === "regression" ? 0 : { fail: 1, error: 1, pass: 3 }[verdict] ?? 2;
}

const wantedIn = (row) => row.cases.filter((number) => grid.wanted.has(number));

function mostUrgentIn(row) {
  return wantedIn(row).reduce((best, number) => (urgency(number) < urgency(best) ? number : best));
}

function searchableText(item) {
  const findings = item.findings.map(({ cause, details }) => [cause, details]);
  const suite = report.suites.length > 1 ? item.suite : "";
  item.searchable ??= [suite, item.name, item.column, item.verdict, item.outcome, item.change,
    item.description, item.tags, item.notes, findings].join("\n").toLowerCase();
  return item.searchable;
}

function drawGrid({ query, only, tag }) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const isWanted = (item) => (!only.length || only.some((kind) => KINDS[kind](item)))
    && (!tag || item.tags.includes(tag))
    && words.every((word) => searchableText(item).includes(word));
  grid.wanted = new Set([...report.cases.keys()].filter((number) => isWanted(report.cases[number])));
  grid.rows = report.rows.filter((row) => wantedIn(row).length > 0);
  grid.rows.sort((one, other) => urgency(mostUrgentIn(one)) - urgency(mostUrgentIn(other)));
  grid.drawn = 0;
  fill(byId("grid").tBodies[0]);
  drawMoreRows();
}

function drawMoreRows() {
  for (const row of grid.rows.slice(grid.drawn, grid.drawn + PAGE_ROWS)) {
    const name = el("th", el("div.capped", breakable(row.name)));
    name.scope = "row";
    name.addEventListener("click", () => openCase(mostUrgentIn(row)));
    byId("grid").tBodies[0].append(el("tr", name, row.cases.map(cellView)));
  }
  grid.drawn = Math.min(grid.drawn + PAGE_ROWS, grid.rows.length);
  byId("more").hidden = grid.drawn === grid.rows.length;
  fill(byId("count"), `${grid.drawn} of ${report.rows.length} shown`);
}

function cellView(number) {
  if (number === null) return el("td.faint", "–");
  const item = report.cases[number];
  const cell = toggle("button.cell", false, () => openCase(number),
    badge(item.verdict, item.outcome),
    item.remarks.map((remark) => [" ", el("span.remark", remark)]),
    item.change && [" ", el(`span.change.${item.change}`, item.change)],
    item.notes.length > 0 && [" ", el("span.change.noted", "note")]);
  cell.id = `case-${number}`;
  cell.tabIndex = -1;
  return el(grid.wanted.has(number) ? "td" : "td.filtered-out", cell);
}

/** Mark a case's cell as the chosen one, drawing as many rows as it takes to reach it. */
function markCell(number) {
  const place = grid.rows.findIndex((row) => number !== null && row.cases.includes(number));
  while (grid.drawn <= place) drawMoreRows();
  const marked = byId("grid").querySelector('[aria-pressed="true"]');
  for (const [cell, isChosen] of [[marked, false], [byId(`case-${number}`), true]]) {
    cell?.setAttribute("aria-pressed", isChosen);
    cell?.setAttribute("tabindex", isChosen ? 0 : -1);
  }
}

/** Return the next case in a direction that passes the filters, or undefined if there is none. */
function neighbourOf(number, down, across) {
  const place = grid.rows.findIndex((row) => number !== null && row.cases.includes(number));
  if (place < 0) return undefined;
  if (across) {
    const wanted = wantedIn(grid.rows[place]);
    return wanted[wanted.indexOf(number) + across];
  }
  const row = grid.rows[place + down];
  const sameColumn = row?.cases[grid.rows[place].cases.indexOf(number)];
  return grid.wanted.has(sameColumn) ? sameColumn : row && mostUrgentIn(row);
}
