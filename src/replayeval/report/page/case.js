// One case in full: why it did not pass, then each run's transcript, state and checks.

const SOURCES = {
  recorded: "This request was seen live in this state.",
  derived: "Computed from state by learned or declared rules; the live service never saw it.",
  unknown: "The mock has no evidence for an answer, and refused.",
  live: "Answered by the live service.",
  refused: "Not sent: the write guard refused it.",
  fault: "A fault that the case declares.",
};
const MOST_CHANGES = 200;

function caseView(item) {
  const runPanel = el("div");
  const showRun = (index) => fill(runPanel, runView(item.runs[index]));
  const first = Math.max(item.runs.findIndex((run) => run.verdict !== "pass"), 0);
  if (item.runs.length) showRun(first);
  const labels = item.runs.map((run, index) => badge(run.verdict, `run ${index + 1}`));
  return [
    el("h2", item.name, badge(item.verdict, item.cell), changeBadge(item)),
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
  if (!item.findings.length && !item.next_step) return null;
  return el(`section.findings.${item.verdict}`,
    item.findings.map((finding) => el("div.finding",
      el("strong", finding.cause),
      finding.details.map((detail) => el("pre", detail)))),
    item.next_step && el("pre.next", item.next_step));
}

function statisticsView(figures) {
  const percent = (share) => `${Math.round(share * 100)}%`;
  const row = (name, chances) => [name, ...chances.map((chance) => chance.toFixed(2))];
  return el("section",
    el("h3", "Repeats"),
    el("p", `${figures.passes} of ${figures.runs} runs passed `,
      `(95% interval ${figures.interval.map(percent).join(" to ")}). `,
      `Mean score ${figures.mean.toFixed(2)}, deviation ${figures.deviation.toFixed(2)}.`),
    el("div.wide", table(["k", ...figures.pass_at_k.map((_, index) => index + 1)], [
      row("pass@k: any of k passes", figures.pass_at_k),
      row("pass^k: all of k pass", figures.pass_all_k),
    ])));
}

function runView(run) {
  return el("div.run",
    el("section", el("h3", "Transcript"), transcriptView(run)),
    el("div",
      run.state.length > 0 && el("section", el("h3", "State"), stateView(run.state)),
      run.checks.length > 0 && el("section", el("h3", "Checks"), run.checks.map(checkView))));
}

function transcriptView(run) {
  const said = (message) => step(message.role, el("p.speech", message.text));
  const system = report.prompts[run.prompt];
  const earlier = [...(system ? [{ role: "system", text: system }] : []), ...run.messages.slice(0, -1)];
  const replied = run.reply && run.reply !== run.turns.at(-1)?.text;
  return [
    earlier.length > 0 && folded(`Earlier messages (${earlier.length})`, () => earlier.map(said)),
    run.messages.slice(-1).map(said),
    run.turns.map((turn) => step("agent",
      turn.text && el("p.speech", turn.text),
      turn.error && el("p.speech.trouble", turn.error),
      turn.calls.map(callView),
      turn.requests.map(requestView))),
    replied && step("reply", el("p.speech", run.reply)),
  ];
}

function step(role, ...content) {
  return el(role === "user" ? "div.step.user" : "div.step", el("span.role", role), el("div", content));
}

function callView(call) {
  return el("div.call",
    el("pre", el("strong", call.name), " ", spaced(call.args), " ",
      call.defect && badge("fail", call.defect)),
    call.requests.map(requestView),
    call.result !== null && payload("returned", call.result));
}

function payload(label, text) {
  const block = () => el("pre.payload", el("span.faint", `${label} `), spaced(text));
  return text.length > 600 ? folded(`${label} ${text.length} characters`, block) : block();
}

function requestView(request) {
  const known = Object.hasOwn(SOURCES, request.source);
  const source = el(known ? `span.source.${request.source}` : "span.source", request.source);
  source.title = known ? SOURCES[request.source] : "";
  const line = [
    request.service && el("span.faint", `${request.service} `),
    `${request.request} `,
    el(request.status < 400 ? "span.status" : "span.status.trouble", request.status),
    " ",
    source,
  ];
  return el("div.request", folded(line, () => [
    request.sent === null ? el("p.faint", "No body was sent.") : payload("sent", request.sent),
    request.reply !== null && payload("answered", request.reply),
  ]));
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
  const content = () => (fields ? table(["field", "before", "after"], rows()) : el("pre", spaced(whole)));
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
