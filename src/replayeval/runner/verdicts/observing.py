"""What a run did, in the two forms that are needed: for the report, and for the checks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from replayeval.core.diff import same
from replayeval.core.jsontext import JsonObject
from replayeval.runner.agents.loop_history import content_text
from replayeval.runner.case.checkpoint import Checkpoint
from replayeval.runner.case.dialogue import PlayedTurn
from replayeval.runner.case.transcript import Transcript
from replayeval.runner.loading.project import Job
from replayeval.runner.result import RunResult, StateChange, TurnResult
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.runner.services.stage import Stage
from replayeval.scoring.expect import Expect
from replayeval.scoring.outcome import Observation, ObservedCall, ObservedTurn
from replayeval.scoring.output import with_carriers_marked
from replayeval.service.documents import followers
from replayeval.service.state import Address, State


class Observer:
    """Looks back on a run once the agent has stopped. All that it returns is scrubbed."""

    def __init__(
        self,
        job: Job,
        stage: Stage,
        transcript: Transcript,
        scrubber: Scrubber,
        start: Checkpoint,
        turns: Sequence[PlayedTurn],
    ) -> None:
        self._job, self._stage, self._transcript = job, stage, transcript
        self._scrubber, self.turns = scrubber, turns
        found = stage.found()
        # Turn n runs from state n - 1 to state n.
        moments = [start, *(turn.start for turn in turns[1:])]
        self._states = [*(moment.state(found) for moment in moments), stage.snapshot()]
        self._stand_ins = [*(moment.stand_ins for moment in moments), stage.stand_ins()]
        self._before, self._after = map(self._scrubbed, (self._states[0], self._states[-1]))
        self._changes = {turn.number: self._changes_in(turn.number) for turn in turns}

    def fill_in(self, result: RunResult) -> None:
        transcript, planned = self._transcript, self._job.planned
        result.before = {str(address): document for address, document in self._before.items()}
        result.after = {str(address): document for address, document in self._after.items()}
        result.reply = self._scrubber.value(result.reply)
        if self.turns:
            result.messages = self._scrubber.value(self.turns[0].given)
            if (last := self.turns[-1].reply) and last.is_data:
                result.output = self._scrubber.value(last.output)
        if planned.is_conversation:
            result.conversation = [self._turn_result(turn) for turn in self.turns]
        result.turns, result.model_seconds = transcript.turns(), transcript.model_seconds
        result.input_tokens, result.output_tokens = transcript.tokens
        result.cost = transcript.cost(price_anew=planned.expect.max_cost is not None)
        result.model, result.system = transcript.model_and_system()
        chosen = self._job.model
        if chosen and result.model and not _names_the_same(chosen, result.model):
            result.notes.append(f"the agent asked {result.model}, and not the chosen {chosen}")
        if writes := transcript.derived_writes():
            routes = ", ".join(dict.fromkeys(writes))
            result.notes.append(f"rests on a derived write, not seen live in this state: {routes}")
        for address in _replaced(transcript, self._before, self._after):
            result.notes.append(f"{address} was deleted and created again")

    def for_checks(self) -> dict[int | None, Observation]:
        """Return, by number, the turns that have an `expect`, and under None the whole run."""
        scripted = enumerate(self._job.planned.turns, 1)
        numbers = [number for number, turn in scripted if turn.expect.model_fields_set]
        return {**{number: self.of_turn(number) for number in numbers}, None: self.whole}

    @cached_property
    def whole(self) -> Observation:
        """What the case's own `expect` is checked against."""
        expect = self._job.planned.expect
        whole = self._observation(expect, self._transcript, self.turns, self._before, self._after)
        return replace(whole, stand_ins_before=self._stand_ins[0], stand_ins=self._stand_ins[-1])

    def of_turn(self, number: int) -> Observation:
        """Return what a scripted turn's `expect` is checked against."""
        before, after = map(self._scrubbed, self._states[number - 1 : number + 1])
        expect = self._job.planned.turns[number - 1].expect
        transcript = self._transcript.of_turn(number)
        turn = self._observation(expect, transcript, [self.turns[number - 1]], before, after)
        earlier, later = self._stand_ins[number - 1 : number + 1]
        return replace(turn, stand_ins_before=earlier, stand_ins=later)

    def _observation(
        self,
        expect: Expect,
        transcript: Transcript,
        turns: Sequence[PlayedTurn],
        before: State,
        after: State,
    ) -> Observation:
        stage, scrub = self._stage, self._scrubber.value
        reply = turns[-1].reply if turns else None
        catalog = stage.catalog
        replaced = _replaced(transcript, before, after)
        changed_in: dict[Address, int] = {}
        for turn in turns:
            changed_in |= dict.fromkeys(self._changes[turn.number], turn.number)
        returned_data = any(turn.reply and turn.reply.is_data for turn in turns)
        needs_tools = expect.calls or expect.confirm or returned_data
        defaults = transcript.tool_defaults() if needs_tools else {}
        input_tokens, output_tokens = transcript.tokens
        # This may learn new rules, which the followers then go by.
        generated = stage.generated_fields(before, after) if expect.checks_state else {}
        return Observation(
            reply=scrub(reply.text) if reply else "",
            output=scrub(reply.output) if reply else None,
            calls=tuple(self._calls(transcript, turns, defaults)),
            before=before,
            after=after,
            replaced={at: catalog.id_in(at, before[at]) for at in replaced},
            generated=generated,
            followers=self._followers(before, after),
            ids={at: catalog.id_in(at, document) for at, document in (before | after).items()},
            tool_defaults=defaults,
            model_calls=transcript.model_calls,
            input_tokens=input_tokens,
            output_tokens=output_tokens,
            cost=transcript.cost(price_anew=expect.max_cost is not None),
            model_seconds=transcript.model_seconds,
            parent_kinds=catalog.parent_kinds,
            messages=tuple(scrub(turns[-1].given)) if turns else (),
            user_turns={t.number: self._observed_turn(t) for t in turns if expect.confirm},
            changed_in=changed_in,
        )

    def _followers(self, before: State, after: State) -> dict[Address, frozenset[str]]:
        catalog, found = self._job.project.catalog, {}
        for address, document in after.items():
            is_changed = before.get(address, document) is not document
            if is_changed and (kind := catalog.rules(address)):
                found[address] = followers(kind, document)
        return found

    def _calls(
        self, transcript: Transcript, turns: Sequence[PlayedTurn], defaults: JsonObject
    ) -> list[ObservedCall]:
        made = transcript.observed_calls(self._job.project.suite.read_only)
        calls = []
        for turn in turns:
            in_turn = [call for call in made if call.user_turn == turn.number]
            if turn.reply and not self._job.track.is_builtin:
                output = self._scrubber.value(turn.reply.output)
                in_turn = with_carriers_marked(in_turn, output, defaults)
            calls += in_turn
        return calls

    def _observed_turn(self, turn: PlayedTurn) -> ObservedTurn:
        message = self._scrubber.text(content_text({"content": turn.user}))
        writes = self._transcript.of_turn(turn.number).writes(self._job.project.suite.read_only)
        return ObservedTurn(message, writes)

    def _changes_in(self, number: int) -> dict[Address, StateChange]:
        if not self._job.planned.is_conversation:
            return {}
        before, after = self._states[number - 1 : number + 1]
        changed = [at for at in before | after if not same(before.get(at), after.get(at))]
        old = self._scrubbed({at: before[at] for at in changed if at in before})
        new = self._scrubbed({at: after[at] for at in changed if at in after})
        return {at: StateChange(old.get(at), new.get(at)) for at in old | new}

    def _turn_result(self, turn: PlayedTurn) -> TurnResult:
        return TurnResult(
            turn.number,
            "simulator" if turn.is_simulated else "script",
            self._scrubber.value(turn.user),
            self._scrubber.value(turn.reply and turn.reply.text),
            {str(at): change for at, change in self._changes[turn.number].items()},
            went_wrong=turn.reply is None,
        )

    def _scrubbed(self, state: State) -> State:
        return self._scrubber.state(state) if self._stage.live else state


def _names_the_same(chosen: str, asked: str) -> bool:
    """Compare two models' names without the provider, which each framework adds in its own way."""
    return re.split("[:/]", chosen)[-1] in asked


def _replaced(transcript: Transcript, before: State, after: State) -> list[Address]:
    """Return the resources that were deleted and created again."""
    return [at for at in sorted(transcript.deleted()) if at in before and at in after]
