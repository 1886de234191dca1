// What was said and done in one run: messages, model calls, tool calls and their requests.

const SOURCES = {
  recorded: "This request was seen live in this state.",
  derived: "Computed from state by learned or declared rules; the live service never saw it.",
  unknown: "The mock has no evidence for an answer, and refused.",
  live: "Answered by the live service.",
  refused: "Not sent: the write guard refused it.",
  fault: "A fault that the case declares.",
};
const AFTER_DRIFT = "A request had changed by now, so a live model might have answered otherwise.";

function transcriptView(run) {
  return [
    earlierMessagesView(run),
    run.messages.slice(-1).map(messageView),
    numbered(run.turns).map(modelCallView),
    replyView(run.reply, run.turns),
  ];
}

function earlierMessagesView(run) {
  const system = report.prompts[run.prompt];
  const earlier = [...(system ? [{ role: "system", text: system }] : []), ...run.messages.slice(0, -1)];
  return earlier.length > 0 && folded(`Earlier messages (${earlier.length})`, () => earlier.map(messageView));
}

/** The agent's reply, unless it is just the model's last answer. */
function replyView(reply, answers) {
  return reply && reply !== answers.at(-1)?.text && step("reply", el("p.speech", reply));
}

/** Number the model's answers as findings do. Requests that came before the first get no number. */
function numbered(answers) {
  const [first] = answers;
  const startsEarly = first && first.requests.length && !first.text && !first.error && !first.calls.length;
  return answers.map((answer, index) => ({ ...answer, number: startsEarly ? index : index + 1 }));
}

function messageView(message) {
  return step(message.role, el("p.speech", message.text));
}

function modelCallView(answer) {
  return step(answer.number ? `model call\u00a0${answer.number}` : "at the start",
    answer.after_drift && el("p", explained(el("span.source.drifted", "replayed after drift"), AFTER_DRIFT)),
    answer.text && el("p.speech", answer.text),
    answer.error && el("p.speech.trouble", answer.error),
    answer.calls.map(callView),
    answer.requests.map(requestView));
}

function step(role, ...content) {
  return el(role.endsWith("user") ? "div.step.user" : "div.step", el("span.role", role), el("div", content));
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
  const source = Object.hasOwn(SOURCES, request.source)
    ? explained(el(`span.source.${request.source}`, request.source), SOURCES[request.source])
    : el("span.source", request.source);
  const line = [
    request.service && el("span.faint", `${request.service} `),
    `${request.request} `,
    el(request.status < 400 ? "span.status" : "span.status.trouble", request.status),
    " ",
    source,
    request.applied && [" ", explained(el("span.source.fault", "applied"), "The service carried it out all the same.")],
  ];
  return el("div.request", folded(line, () => [
    request.sent === null ? el("p.faint", "No body was sent.") : payload("sent", request.sent),
    request.reply !== null && payload("answered", request.reply),
  ]));
}
