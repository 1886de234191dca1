// The page's address, which holds all that a reader has chosen, so that a link shows the same.
//
//   #case=configure&on=openai%3Agpt-5&q=timeout&only=fail&tag=smoke&view=Repeats
//
// A case is named, not numbered, so the link also works in a later report. `suite` and `on` (the
// track and model) are there only if the report has several.

function addressOf({ selected, query, only, tag, table: title }) {
  const item = report.cases[selected];
  const pairs = [
    ["case", item?.name],
    ["suite", report.suites.length > 1 && item?.suite],
    ["on", report.columns.length > 1 && item?.column],
    ["q", query],
    ...only.map((kind) => ["only", kind]),
    ["tag", tag],
    ["view", title],
  ];
  return `#${new URLSearchParams(pairs.filter(([, value]) => value))}`;
}

/** Return what an address chooses. `missing` is a case that it names and the report lacks. */
function choiceIn(address) {
  const fields = new URLSearchParams(address.slice(1));
  // Earlier versions linked to a case by its position.
  const number = /^#\d+$/.test(address) ? Number(address.slice(1)) : caseNamed(fields);
  const selected = report.cases[number] ? number : null;
  const known = (value, among) => (among.includes(value) ? value : "");
  return {
    selected,
    missing: selected === null ? fields.get("case") : null,
    query: fields.get("q") ?? "",
    only: fields.getAll("only").filter((kind) => Object.hasOwn(KINDS, kind)),
    tag: known(fields.get("tag"), TAGS),
    table: known(fields.get("view"), report.tables.map(({ title }) => title)),
  };
}

function caseNamed(fields) {
  const fits = (key, value) => !fields.has(key) || fields.get(key) === value.toWellFormed();
  const isNamed = (item) => fields.has("case") && fits("case", item.name) && fits("suite", item.suite);
  const exact = report.cases.findIndex((item) => isNamed(item) && fits("on", item.column));
  return exact >= 0 ? exact : report.cases.findIndex(isNamed);
}

/** Put a choice into the address bar: as a new step for Back, or in place of the last one. */
function remember(choice, { replace = false } = {}) {
  const address = addressOf(choice);
  if (address === location.hash) return;
  try {
    history[replace ? "replaceState" : "pushState"](null, "", address);
  } catch {
    // A sandboxed frame may refuse, and Safari does when a key is held down. The page works on.
  }
}
