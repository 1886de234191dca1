"""Results to draw reports from."""

from replayeval.runner.result import (
    CallResult,
    CaseResult,
    Problem,
    RequestResult,
    Result,
    RunResult,
    Turn,
)
from replayeval.scoring.outcome import CheckResult
from replayeval.scoring.statistics import summarise

HOSTILE = (
    "</script><img src=x onerror=alert(1)><!-- ]]> & [bold]x[/bold] [a](b) | ``` $title"
    " \x1b[31m\x1b]0;t\x07 \x00\x9b\u202e\ud800\uffff é"
)


def run_of(verdict="pass", **fields):
    request = RequestResult("config", "PATCH /configs/billing", 200, "derived", {"timout": 60}, {})
    call = CallResult("configure", {"timeout": 60}, "call_1", {"ok": True}, requests=[request])
    checks = [CheckResult("calls: configure", True, score=1.0)]
    if verdict == "fail":
        details = ["timeout: expected 60, got 30"]
        checks.append(CheckResult("state: configs/billing", False, "wrong values", details))
    problems = []
    if verdict not in ("pass", "fail"):
        drift = ['system: recorded "Be brief.", sent "Be kind."']
        problems.append(Problem(verdict, "model call 1 differs", drift))
    defaults = {
        "score": 0.5 if verdict == "fail" else 1.0,
        "reply": "Done.",
        "checks": checks,
        "problems": problems,
        "messages": [{"role": "user", "content": "Set its timeout to 60"}],
        "turns": [Turn(tool_calls=[call]), Turn("Done.")],
        "before": {"configs/billing": {"timeout": 30}, "configs/prod": {"timeout": 5}},
        "after": {"configs/billing": {"timeout": 30, "timout": 60}, "configs/prod": {"timeout": 5}},
        "input_tokens": 1200,
        "output_tokens": 30,
        "model_seconds": 0.75,
        "cost": 0.0012,
    }
    return RunResult(verdict, **(defaults | fields))


def case_of(name, verdict="pass", *, model="openai:small", **fields):
    defaults = {
        "runs": [run_of(verdict)],
        "next_step": "" if verdict == "pass" else f"to rerun: replayeval run --case {name}",
    }
    return CaseResult("shop", name, model, verdict, f"{name}.yaml", **(defaults | fields))


def repeated_case(name, verdicts, **fields):
    runs = [run_of(verdict) for verdict in verdicts]
    figures = summarise([run.verdict == "pass" for run in runs], [run.score for run in runs])
    verdict = "pass" if set(verdicts) == {"pass"} else "fail"
    return case_of(name, verdict, runs=runs, statistics=figures, **fields)


def result_of(*cases, **fields):
    for position, case in enumerate(cases):
        case.position = position
    return Result(list(cases), **fields)


def hostile_result():
    """A result with markup and control characters wherever a user's text can stand."""
    text = HOSTILE
    request = RequestResult(text, text, text, text, {text: text}, text)
    call = CallResult(text, {text: text}, text, text, requests=[request])
    run = run_of(
        "fail",
        reply=text,
        checks=[CheckResult(text, False, text, [text])],
        problems=[Problem("stale", text, [text])],
        notes=[text],
        messages=[{"role": text, "content": text}],
        turns=[Turn(text, [call], [request], text)],
        after={text: {text: text}},
    )
    labels = {"track": text, "description": text, "tags": [text], "metadata": {text: text}}
    failing = CaseResult(text, text, text, "fail", text, [run], next_step=text, **labels)
    passing = CaseResult(text, text, "other", "pass", text, [run_of(notes=[text])])
    return result_of(failing, passing, not_undone=[text], compared=True)


def four_models_result():
    """Four models with names as long as real ones, repeats, notes and a baseline."""
    models = [
        "openai:gpt-5.4-mini",
        "openai-responses:gpt-6.1-terra",
        "anthropic:claude-sonnet-5-6",
        "bedrock:us.amazon.nova-pro-v1:0",
    ]
    cases = []
    for row, name in enumerate(["greet", "configure_missing_config", "create-route", "rename"]):
        for place, model in enumerate(models):
            verdict = ["pass", "pass", "unknown", "fail", "stale"][(row + place) % 5]
            cases.append(case_of(name, verdict, model=model, baseline="pass"))
    runs = ["pass", "fail", "pass", "pass"]
    cases += [repeated_case("delete", runs, model=model, baseline="pass") for model in models]
    return result_of(*cases, compared=True)


def mixed_result():
    """Two models, every verdict, repeats, notes and a baseline."""
    noted = run_of(notes=["rests on a derived write"])
    return result_of(
        case_of("greet", baseline="pass", tags=["smoke"]),
        case_of("greet", model="anthropic:large", baseline="fail", tags=["smoke"]),
        case_of("create", runs=[noted], baseline="pass"),
        case_of("create", "stale", model="anthropic:large", baseline="stale"),
        case_of("configure", "fail", baseline="pass", description="Changes one field."),
        case_of("configure", model="anthropic:large", stale_allowed=True, baseline="pass"),
        repeated_case("delete", ["pass", "fail", "pass", "pass"], baseline="fail"),
        case_of("delete", "unknown", model="anthropic:large"),
        case_of("route", "error", baseline="error"),
        compared=True,
    )
