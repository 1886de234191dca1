// One case in full: why it did not pass, then each run's transcript, state and checks.

const MOST_CHANGES = 200;

function caseView(item) {
  const runPanel = el("div");
  const showRun = (index) => fill(runPanel, runView(item.runs[index]));
  const first = Math.max(item.runs.findIndex((run) => run.verdict !== "pass"), 0);
  if (item.runs.length) showRun(first);
  const labels = item.runs.map((run, index) => badge(run.verdict, `run ${index + 1}`));
  return [
    el("h2", item.name, badge(item.verdict, [item.outcome, ...item.remarks].join(" ")), changeBadge(item)),
    item.description && el("p", item.description),
    el("p.faint", [item.column, item.tally, item.usage, item.cassette].filter(Boolean).join(" · ")),
    el("p.tags",
      item.tags.map((tag) => el("span.tag", tag)),
      Object.entries(item.metadata).map(([key, value]) => el("span.tag", `${key}: ${value}`))),
    findingsView(item),
    item.notes.map((note) => el("p.note", el("strong", "Note "), note)),
    item.statistics && statisticsView(item.statistics),
    item.runs.length > 1 && el("div.runs", choices(labels, first, showRun)),
    runPanel,
  ];
}

function changeBadge(item) {
  const was = item.baseline ? `, was ${item.baseline}` : "";
  return item.change && el(`span.change.${item.change}`, item.change + was);
}

function findingsView(item) {
  if (!item.findings.length && !item.advice) return null;
  return el(`section.findings.${item.verdict}`,
    item.findings.map((finding) => el("div.finding",
      el("strong", finding.cause),
      finding.details.map((detail) => el("pre", detail)))),
    item.advice && nextStepView(item));
}

function nextStepView({ advice, command }) {
  if (!command) return el("p.next", advice);
  const text = el("pre", command);
  const copy = button("button.copy", async () => {
    fill(copy, (await copied(command, text)) ? "Copied" : "Selected");
    setTimeout(() => fill(copy, "Copy"), 2000);
  }, "Copy");
  copy.setAttribute("aria-live", "polite");
  return el("div.next", el("p.faint", `${advice}:`), text, copy);
}

/** Put text on the clipboard, and return whether that worked. */
async function copied(text, shownIn) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Browsers withhold the clipboard from a page that a CI server sends over plain HTTP.
    getSelection().selectAllChildren(shownIn);
    return document.execCommand("copy");
  }
}

function statisticsView(figures) {
  const percent = (share) => `${Math.round(share * 100)}%`;
  const row = (name, chances) => [name, ...chances.map((chance) => chance.toFixed(2))];
  return el("section",
    el("h3", "Repeats"),
    el("p", `${figures.passes} of ${figures.runs} runs passed `,
      `(95% interval ${figures.interval.map(percent).join(" to ")}). `,
      `Mean score ${figures.mean.toFixed(2)}, deviation ${figures.deviation.toFixed(2)}.`),
    el("div.scrolls.unbroken", table(["k", ...figures.pass_at_k.map((_, index) => index + 1)], [
      row("pass@k: any of k passes", figures.pass_at_k),
      row("pass^k: all of k pass", figures.pass_all_k),
    ])));
}

function runView(run) {
  const hasTurns = run.conversation.length > 0;
  const isInTurn = (check) => run.conversation.some((turn) => turn.number === check.turn);
  const checks = run.checks.filter((check) => !isInTurn(check));
  const section = (title, content) => el("section", el("h3", title), content);
  return el("div.run",
    hasTurns ? section("Conversation", conversationView(run)) : section("Transcript", transcriptView(run)),
    el("div",
      run.state.length > 0 && section("State", stateView(run.state)),
      checks.length > 0 && section(hasTurns ? "Checks of the whole" : "Checks", checks.map(checkView))));
}

function stateView(resources) {
  const changed = resources.filter((resource) => resource.fate !== "unchanged");
  const rest = [
    ...changed.slice(MOST_CHANGES),
    ...resources.filter((resource) => resource.fate === "unchanged"),
  ];
  const label = changed.length > MOST_CHANGES ? "Other resources" : "Unchanged resources";
  return [
    changed.slice(0, MOST_CHANGES).map((resource) => resourceView(resource, true)),
    !changed.length && el("p.faint", "Nothing changed."),
    rest.length > 0 && folded(`${label} (${rest.length})`, () => rest.map((r) => resourceView(r, false))),
  ];
}

function resourceView({ address, fate, fields, document: whole }, open) {
  const side = (tag, value, differs) =>
    value === null ? el("span.faint", "–") : el(differs ? tag : "span.faint", value);
  const rows = () => fields.map(([name, was, now]) =>
    [name, side("del", was, was !== now), side("ins", now, was !== now)]);
  const title = [el("strong", address), " ", el(`span.source.${fate}`, fate)];
  const content = () =>
    fields ? el("div.scrolls", table(["field", "before", "after"], rows())) : el("pre", spaced(whole));
  return el("div.resource", folded(title, content, open));
}

function checkView(check) {
  const verdict = check.crashed ? "error" : check.passed ? "pass" : "fail";
  const decides = check.weight > 0 || check.crashed;
  const weight = decides && check.weight !== 1 ? `weight ${check.weight}` : "";
  return el("p.check",
    decides ? badge(verdict, check.crashed ? "crashed" : verdict) : el("span.badge", "info"),
    el("span", check.name, " ",
      el("span.faint", [check.message, weight].filter(Boolean).join(" · "))));
}
