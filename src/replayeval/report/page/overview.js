// The header, the grid of cases with its filters, and the keyboard.

const PAGE_ROWS = 200;
const report = JSON.parse(byId("data").textContent);
const view = { words: [], only: new Set(), tag: "", rows: [], drawn: 0, selected: null };

const KINDS = {
  ...Object.fromEntries(Object.keys(MARKS).map((name) => [name, (item) => item.verdict === name])),
  regression: (item) => item.change === "regression",
  fix: (item) => item.change === "fix",
  new: (item) => item.change === "new",
  "with notes": (item) => item.notes.length > 0,
};

function drawHeader() {
  fill(byId("suites"), report.suites.length > 0 && `· ${report.suites.join(", ")}`);
  fill(byId("lines"), report.lines.join(" · "));
  fill(byId("bar"), Object.keys(MARKS).map((verdict) => {
    const share = el(`span.${verdict}`);
    share.style.flexGrow = report.cases.filter(KINDS[verdict]).length;
    return share.style.flexGrow > 0 && share;
  }));
  fill(byId("alarms"), report.alarms.map(([title, ...lines]) =>
    el("div.alarm", el("strong", title), lines.map((line) => el("pre", line)))));
  if (report.tables.length) {
    fill(byId("views"), choices(["Cases", ...report.tables.map(({ title }) => title)], 0, showView));
  }
}

function showView(index) {
  const chosen = report.tables[index - 1];
  byId("cases").hidden = Boolean(chosen);
  byId("table").hidden = !chosen;
  if (chosen) fill(byId("table"), table(chosen.header, chosen.rows));
}

function drawFilters() {
  const chips = Object.entries(KINDS).map(([name, test]) => {
    const count = report.cases.filter(test).length;
    return count > 0 && toggle("button.chip", false, (button) => {
      if (!view.only.delete(name)) view.only.add(name);
      button.setAttribute("aria-pressed", view.only.has(name));
      applyFilters();
    }, `${name} `, el("strong", count));
  });
  const tags = [...new Set(report.cases.flatMap((item) => item.tags))].sort();
  const menu = el("select", ["all tags", ...tags].map((tag) => el("option", tag)));
  menu.setAttribute("aria-label", "Tag");
  menu.addEventListener("change", () => {
    view.tag = tags[menu.selectedIndex - 1] ?? "";
    applyFilters();
  });
  fill(byId("chips"), chips, tags.length > 0 && menu);
}

function isWanted(item, rowName) {
  item.searchable ??= [rowName, item.column, item.description, item.tags, item.notes,
    item.findings.map(({ cause, details }) => [cause, details])].join("\n").toLowerCase();
  return (!view.only.size || [...view.only].some((name) => KINDS[name](item)))
    && (!view.tag || item.tags.includes(view.tag))
    && view.words.every((word) => item.searchable.includes(word));
}

const casesIn = (row) => row.cases.filter((number) => number !== null);
const needsAttention = (number) => report.cases[number].verdict !== "pass";

/** Lower comes first: failures, then missing evidence, then passes. */
function urgency(number) {
  return { fail: 0, error: 0, pass: 2 }[report.cases[number].verdict] ?? 1;
}

function applyFilters() {
  const wanted = (row) => casesIn(row).filter((number) => isWanted(report.cases[number], row.name));
  view.rows = report.rows.filter((row) => wanted(row).length);
  view.drawn = 0;
  fill(byId("grid").tBodies[0]);
  drawMoreRows();
  if (view.rows.some((row) => wanted(row).includes(view.selected))) return select(view.selected);
  const candidates = view.rows.length ? wanted(view.rows[0]) : [];
  return select(candidates.find(needsAttention) ?? candidates[0] ?? null);
}

function drawMoreRows() {
  for (const row of view.rows.slice(view.drawn, view.drawn + PAGE_ROWS)) {
    const name = el("th", row.name);
    name.scope = "row";
    name.addEventListener("click", () => openCase(casesIn(row).find(needsAttention) ?? casesIn(row)[0]));
    byId("grid").tBodies[0].append(el("tr", name, row.cases.map(cellView)));
  }
  view.drawn = Math.min(view.drawn + PAGE_ROWS, view.rows.length);
  byId("more").hidden = view.drawn === view.rows.length;
  fill(byId("count"), `${view.drawn} of ${report.rows.length} shown`);
}

function cellView(number) {
  if (number === null) return el("td.faint", "–");
  const item = report.cases[number];
  const button = toggle("button.cell", false, () => openCase(number),
    badge(item.verdict, item.cell),
    item.change && el(`span.change.${item.change}`, item.change),
    item.notes.length > 0 && el("span.change.noted", "note"));
  button.id = `case-${number}`;
  button.tabIndex = -1;
  return el("td", button);
}

function select(number) {
  const mark = (on) => {
    const button = byId(`case-${view.selected}`);
    button?.setAttribute("aria-pressed", on);
    button?.setAttribute("tabindex", on ? 0 : -1);
  };
  mark(false);
  view.selected = number;
  const place = view.rows.findIndex((row) => number !== null && row.cases.includes(number));
  while (view.drawn <= place) drawMoreRows();
  mark(true);
  fill(byId("detail"), number === null ? el("p.faint", "No case matches.") : caseView(report.cases[number]));
  byId("detail").scrollTop = 0;
}

function openCase(number) {
  select(number);
  byId(`case-${number}`).focus();
  history.replaceState(null, "", `#${number}`);
}

function move(down, across) {
  let row = view.rows.findIndex(({ cases }) => cases.includes(view.selected));
  let column = view.rows[row]?.cases.indexOf(view.selected);
  for (;;) {
    [row, column] = [row + down, column + across];
    const number = view.rows[row]?.cases[column];
    if (number === undefined) return;
    if (number !== null) return openCase(number);
    if (down) return openCase(casesIn(view.rows[row])[0]);
  }
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || byId("cases").hidden) return;
  if (event.target.matches("input, select")) {
    const leaves = event.target.matches("input") && ["Enter", "ArrowDown"].includes(event.key);
    if (!leaves || view.selected === null) return;
    openCase(view.selected);
  } else if (event.key === "/") {
    byId("search").select();
    byId("search").focus();
  } else {
    const arrows = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
    // Within the case, arrows keep scrolling it.
    const moves = { j: [1, 0], k: [-1, 0], ...(event.target.closest("#detail") ? {} : arrows) };
    if (!moves[event.key]) return;
    move(...moves[event.key]);
  }
  event.preventDefault();
}

function switchTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
}

function start() {
  for (const row of report.rows) row.urgency = Math.min(...casesIn(row).map(urgency));
  report.rows.sort((a, b) => a.urgency - b.urgency);
  const linked = /^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : null;
  view.selected = report.cases[linked] ? linked : null;
  fill(byId("grid").tHead, el("tr", ["case", ...report.columns].map((name) => el("th", name))));
  drawHeader();
  drawFilters();
  applyFilters();
  byId(`case-${view.selected}`)?.scrollIntoView({ block: "nearest" });
  byId("search").addEventListener("input", ({ target }) => {
    view.words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
    applyFilters();
  });
  byId("more").addEventListener("click", drawMoreRows);
  byId("theme").addEventListener("click", switchTheme);
  document.addEventListener("keydown", onKey);
}

start();
