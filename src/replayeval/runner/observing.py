"""What a run did, in the two forms that are needed: for the report, and for the checks."""

from __future__ import annotations

from replayeval.core.jsontext import Json
from replayeval.runner.project import Job
from replayeval.runner.result import RunResult
from replayeval.runner.stage import Stage
from replayeval.runner.transcript import Transcript
from replayeval.scoring.outcome import Observation
from replayeval.service.state import Address, State


def fill_in(result: RunResult, transcript: Transcript, before: State, after: State) -> None:
    result.before, result.after = ({str(a): v for a, v in s.items()} for s in (before, after))
    result.turns, result.model_seconds = transcript.turns(), transcript.model_seconds
    result.input_tokens, result.output_tokens = transcript.tokens
    result.model, result.system = transcript.model_and_system()
    if writes := transcript.derived_writes():
        routes = ", ".join(dict.fromkeys(writes))
        result.notes.append(f"rests on a derived write, not seen live in this state: {routes}")


def observation_of(
    job: Job, stage: Stage, transcript: Transcript, result: RunResult, before: State, after: State
) -> Observation:
    expect = job.planned.expect
    result.cost = transcript.cost(price_anew=expect.max_cost is not None)
    replaced = [at for at in sorted(transcript.deleted()) if at in before and at in after]
    return Observation(
        reply=result.reply or "",
        calls=transcript.observed_calls(job.project.suite.read_only),
        before=before,
        after=after,
        replaced={at: _id_in(stage, at, before[at]) for at in replaced},
        generated=stage.generated_fields(before, after) if expect.checks_state else {},
        ids={at: _id_in(stage, at, document) for at, document in (before | after).items()},
        tool_defaults=transcript.tool_defaults() if expect.calls else {},
        model_calls=transcript.model_calls,
        input_tokens=result.input_tokens,
        output_tokens=result.output_tokens,
        cost=result.cost,
        model_seconds=result.model_seconds,
        parent_kinds=stage.catalog.parent_kinds,
        messages=tuple(result.messages),
    )


def _id_in(stage: Stage, address: Address, document: Json) -> Json:
    catalog = stage.catalog
    id = catalog.kind(address).id_in(document) if catalog.knows(address) else None
    return address.keys[-1] if id is None else id
