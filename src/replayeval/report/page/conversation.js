// A case of many turns: who spoke in each, what the agent did, what changed and what was checked.

const ENDINGS = {
  done: "The simulated user was done.",
  missing_facts: "The simulated user gave up: the agent asked for something that it had not been told.",
  max_turns: "The simulated user was stopped at max_turns.",
};

function conversationView(run) {
  const answers = numbered(run.turns);
  const firstWrong = run.conversation.find((turn) => turn.went_wrong);
  const turns = run.conversation.map((turn) => turnView(turn, turn === firstWrong,
    answers.filter((answer) => answer.user_turn === turn.number),
    run.checks.filter((check) => check.turn === turn.number)));
  const jump = () => turns[run.conversation.indexOf(firstWrong)].scrollIntoView();
  return [
    firstWrong?.number > 1 && button("button.link", jump, `Go to turn ${firstWrong.number}, the first that went wrong`),
    earlierMessagesView(run),
    turns,
    run.ending && el("p.faint.ending", ENDINGS[run.ending]),
  ];
}

function turnView(turn, isFirstWrong, answers, checks) {
  const wrong = isFirstWrong ? "first to go wrong" : "went wrong";
  return el(turn.went_wrong ? "section.turn.fail" : "section.turn",
    el("h4", `Turn ${turn.number} `, turn.went_wrong && badge("fail", wrong)),
    step(turn.speaker === "simulator" ? "simulated user" : "user", el("p.speech", turn.user)),
    answers.map(modelCallView),
    replyView(turn.reply, answers),
    turn.reply === null && step("reply", el("p.speech.trouble", "The agent did not finish this turn.")),
    turn.changes.length > 0 && step("changes", turn.changes.map((resource) => resourceView(resource, turn.went_wrong))),
    checks.length > 0 && step("checks", el("div", checks.map(checkView))));
}
