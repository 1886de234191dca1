// The page as a whole. What a reader has chosen is one value, `choice`. Every click, key and change
// of address makes a new one, and `show` draws it.

const NO_FILTERS = { query: "", only: [], tag: "" };
const ARROWS = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const THEME_KEY = "replayeval-theme";

let choice = null;
let wasTyping = false;

function show(next) {
  const filtersOf = (some) => JSON.stringify([some?.query, some?.only, some?.tag]);
  if (filtersOf(next) !== filtersOf(choice)) drawGrid(next);
  const first = grid.rows.length ? mostUrgentIn(grid.rows[0]) : null;
  const selected = grid.wanted.has(next.selected) ? next.selected : first;
  if (selected !== choice?.selected) {
    const content = selected === null ? el("p.faint", "No case matches.") : caseView(report.cases[selected]);
    fill(byId("detail"), content).scrollTop = 0;
  }
  if (next.table !== choice?.table) drawTable(next.table);
  choice = { ...next, selected };
  markCell(selected);
  fill(byId("missing"), choice.missing && `This report has no case named "${choice.missing}".`);
  updateControls();
}

function choose(changes, { typing = false } = {}) {
  show({ ...choice, missing: null, ...changes });
  // A typed word is one step for Back, and not one for each letter.
  remember(choice, { replace: typing && wasTyping });
  wasTyping = typing;
}

function openCase(number) {
  choose({ selected: number, table: "", ...(grid.wanted.has(number) ? {} : NO_FILTERS) });
  byId(`case-${number}`).focus();
  scrollToCase();
}

/** On a narrow screen the case stands under the list, where it would change out of sight. */
function scrollToCase() {
  byId(`case-${choice.selected}`)?.scrollIntoView({ block: "nearest" });
  if (byId("to-list").checkVisibility()) byId("to-list").scrollIntoView();
}

function followAddress() {
  const linked = choiceIn(location.hash);
  show(linked);
  wasTyping = false;
  if (!linked.missing && location.hash) remember(choice, { replace: true });
  if (linked.selected !== null) scrollToCase();
}

function drawHeader() {
  fill(byId("suites"), report.suites.length > 0 && `· ${report.suites.join(", ")}`);
  fill(byId("lines"), report.lines.join(" · "));
  fill(byId("bar"), Object.keys(MARKS).map((verdict) => {
    const share = el(`span.${verdict}`);
    share.style.flexGrow = report.cases.filter(KINDS[verdict]).length;
    return share.style.flexGrow > 0 && share;
  }));
  fill(byId("alarms"), report.alarms.map(([title, ...lines]) =>
    el("div.alarm", el("strong", title), lines.length > 0 && el("div", lines.map((line) => el("pre", line))))));
  const titles = report.tables.length ? ["", ...report.tables.map(({ title }) => title)] : [];
  fill(byId("views"), titles.map((title) =>
    withValue(title, toggle("button.choice", false, () => choose({ table: title }), title || "Cases"))));
}

function drawFilters() {
  const chips = Object.entries(KINDS).map(([kind, test]) => {
    const count = report.cases.filter(test).length;
    const flip = () => {
      const others = choice.only.filter((other) => other !== kind);
      choose({ only: choice.only.includes(kind) ? others : [...others, kind] });
    };
    return count > 0 && withValue(kind, toggle("button.chip", false, flip, `${kind} `, el("strong", count)));
  });
  const menu = el("select", ["all tags", ...TAGS].map((tag) => el("option", tag)));
  menu.id = "tag";
  menu.hidden = !TAGS.length;
  menu.setAttribute("aria-label", "Tag");
  menu.addEventListener("change", () => choose({ tag: TAGS[menu.selectedIndex - 1] ?? "" }));
  fill(byId("chips"), chips, menu);
  const headings = ["case", ...report.columns].map((name) => el("th", el("div.capped", breakable(name))));
  fill(byId("grid").tHead, el("tr", headings));
  byId("cases").style.setProperty("--columns", report.columns.length);
  byId("cases").classList.toggle("crowded", report.columns.length > 2);
}

function withValue(value, control) {
  control.value = value;
  return control;
}

function updateControls() {
  if (byId("search").value !== choice.query) byId("search").value = choice.query;
  byId("tag").selectedIndex = TAGS.indexOf(choice.tag) + 1;
  for (const chip of byId("chips").querySelectorAll(".chip")) {
    chip.setAttribute("aria-pressed", choice.only.includes(chip.value));
  }
  for (const tab of byId("views").children) tab.setAttribute("aria-pressed", tab.value === choice.table);
}

/** Show one of the tables in place of the cases. A row that is about a case opens it. */
function drawTable(title) {
  const chosen = report.tables.find((candidate) => candidate.title === title);
  byId("cases").hidden = Boolean(chosen);
  byId("table").hidden = !chosen;
  if (!chosen) return;
  const drawn = table(chosen.header, chosen.rows.map((row) => row.map(breakable)));
  for (const [index, number] of chosen.cases.entries()) {
    const row = drawn.tBodies[0].rows[index];
    const name = row.cells[chosen.header.indexOf("case")].firstChild;
    // The button is for the keyboard; its click reaches the row.
    fill(name, el("button.link", [...name.childNodes]));
    row.classList.add("opens");
    row.addEventListener("click", () => openCase(number));
  }
  fill(byId("table"), drawn);
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || choice.table) return;
  if (event.target.matches("input, select")) {
    const leaves = event.target.matches("input") && ["Enter", "ArrowDown"].includes(event.key);
    if (!leaves || choice.selected === null) return;
    openCase(choice.selected);
  } else if (event.key === "/") {
    byId("search").select();
    byId("search").focus();
  } else {
    // Within the case, arrows keep scrolling it.
    const moves = { j: [1, 0], k: [-1, 0], ...(event.target.closest("#detail") ? {} : ARROWS) };
    if (!moves[event.key]) return;
    const next = neighbourOf(choice.selected, ...moves[event.key]);
    if (next !== undefined) openCase(next);
  }
  event.preventDefault();
}

function switchTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, style.colorScheme));
}

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Where a browser refuses storage, the theme lasts until the page is closed.
  }
}

function start() {
  withStorage((storage) => {
    document.documentElement.style.colorScheme = storage.getItem(THEME_KEY) ?? "";
  });
  drawHeader();
  drawFilters();
  followAddress();
  addEventListener("hashchange", followAddress);
  byId("search").addEventListener("input", ({ target }) => choose({ query: target.value }, { typing: true }));
  byId("more").addEventListener("click", drawMoreRows);
  byId("to-list").addEventListener("click", () => byId("list").scrollIntoView());
  byId("theme").addEventListener("click", switchTheme);
  document.addEventListener("keydown", onKey);
}

start();
