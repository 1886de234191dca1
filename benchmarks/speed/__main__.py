"""Time replayeval beside vcrpy, cassetter and the floor: python -m benchmarks.speed

Every figure is from whole processes. Commands that are compared take turns, so that a slow spell
of the machine falls on all of them, and each counts with the least of its times.
"""

import argparse
import compileall
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.speed.projects import REPLAYEVAL, Projects

ROOT = Path(__file__).resolve().parents[2]
PEERS = ("vcrpy", "cassetter", "floor")


class Sizes(NamedTuple):
    """Counts of cases, or of requests, and how often a command is timed at most."""

    recorded: int
    few: int
    many: int
    rounds: int


FULL = Sizes(recorded=300, few=1_000, many=10_000, rounds=7)
SMALL = Sizes(recorded=10, few=20, many=200, rounds=1)


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(command, folder, environment=None):
    with tempfile.TemporaryFile() as output:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        if process.returncode:
            output.seek(0)
            raise SystemExit(f"{' '.join(command)} failed:\n{output.read().decode()[-3000:]}")
    return Cost(seconds, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def least_costs(commands, folder, rounds):
    costs = [{k: cost_of(c, folder) for k, c in commands.items()} for _ in range(rounds)]
    return {key: min(each[key] for each in costs) for key in commands}


def least_seconds(commands, folder, rounds):
    return {key: cost.seconds for key, cost in least_costs(commands, folder, rounds).items()}


def one_job(suite):
    return [*REPLAYEVAL, "run", suite, "--jobs", "1"]


def row(measure, figure, target="", holds=None):
    verdict = {None: "", True: "yes", False: "NO"}[holds]
    print(f"| {measure} | {figure} | {target} | {verdict} |", flush=True)


def per_case(projects, sizes):
    def command(name, cases):
        if name in PEERS:
            return [sys.executable, "peer.py", name, str(cases)]
        return one_job(projects.suite(name, cases))

    # Runs of about equal length are equally likely to meet a slow spell.
    counts = dict.fromkeys((*PEERS, "own", "loop"), sizes.few) | {"vcrpy": sizes.recorded}
    commands = {
        (name, cases): command(name, cases) for name in counts for cases in (1, counts[name])
    }
    seconds = least_seconds(commands, projects.folder, rounds=min(5, sizes.rounds))
    further = {
        n: (seconds[n, count] - seconds[n, 1]) / (count - 1) * 1000 for n, count in counts.items()
    }
    for name in PEERS:
        row(f"per further case: {name}", f"{further[name]:.1f} ms")
    for name, label, least in (("own", "own agent", 2), ("loop", "built-in loop", 3.5)):
        ratio = further["vcrpy"] / further[name]
        figure = f"{further[name]:.1f} ms, {ratio:.1f} times as fast as vcrpy"
        row(f"per further case: replayeval, {label}", figure, f"{least} times", ratio >= least)


def recording(projects, sizes):
    def seconds(agent, cases):
        # With cassettes that still replay, `record` would have nothing to do.
        shutil.rmtree(projects.folder / "cassettes/afresh", ignore_errors=True)
        command = [*REPLAYEVAL, "record", projects.suite(agent, cases, name="afresh")]
        return cost_of(command, projects.folder, projects.environment).seconds

    many, rounds = max(sizes.recorded // 6, 4), range(min(3, sizes.rounds))
    with projects.servers():
        for agent, label in (("own", "own agent"), ("loop", "built-in loop")):
            turns = [(seconds(agent, 1), seconds(agent, many)) for _ in rounds]
            first, whole = map(min, zip(*turns, strict=True))
            figure = (
                f"{(whole - first) / (many - 1) * 1000:.0f} ms, after {first:.1f} s for the first"
            )
            row(f"`record`, per further case: {label}", figure)


def large_suites(projects, sizes):
    few, many = (projects.suite("loop", cases) for cases in (sizes.few, sizes.many))
    commands = {"few": one_job(few), "many": one_job(many), "spread": [*REPLAYEVAL, "run", many]}
    costs = least_costs(commands, projects.folder, rounds=min(3, sizes.rounds))
    short, long, spread = (cost.seconds for cost in costs.values())
    megabytes = costs["many"].megabytes
    figure = f"{long:.1f} s against {short:.1f} s, {long / short:.1f} times"
    row("10,000 cases against 1,000, one job", figure, "at most 11 times", long / short <= 11)
    row("memory at 10,000 cases, one job", f"{megabytes:.0f} MB", "under 500 MB", megabytes < 500)
    figure = f"{spread:.1f} s, {long / spread:.2f} times as fast as one job"
    row(f"10,000 cases on {os.cpu_count()} cores", figure, "1.6 times", long / spread >= 1.6)


def large_cases(projects, sizes):
    suites = {
        "none": projects.bulk_suite("none", requests=0),
        "short": projects.bulk_suite("short", requests=100, cases=sizes.many // 100),
        "long": projects.bulk_suite("long", requests=sizes.many),
        "few": projects.bulk_suite("few", requests=sizes.many),
        "many": projects.bulk_suite("many", requests=sizes.many, resources=sizes.many),
        "idle": projects.bulk_suite("idle", requests=0, resources=sizes.many),
    }
    commands = {name: one_job(suite) for name, suite in suites.items()}
    seconds = least_seconds(commands, projects.folder, rounds=min(2, sizes.rounds))
    for noun, *pairs in (
        ("exchanges in a cassette", ("short", "none"), ("long", "none")),
        ("resources", ("few", "none"), ("many", "idle")),
    ):
        small, large = ((seconds[busy] - seconds[idle]) / sizes.many * 1e6 for busy, idle in pairs)
        figure = f"{large:.0f} µs against {small:.0f} µs"
        row(f"per request, 10,000 {noun} against 100", figure, "within 2 times", large <= 2 * small)


def learning(projects, sizes):
    def learn(exchanges):
        (projects.folder / "learned.yaml").unlink(missing_ok=True)
        command = [*REPLAYEVAL, "learn", projects.har(exchanges), "-o", "learned.yaml"]
        return cost_of(command, projects.folder).seconds

    short, long = learn(sizes.few), learn(sizes.many)
    figure = f"{long:.1f} s against {short:.1f} s, {long / short:.1f} times"
    row("`learn`, 10,000 exchanges against 1,000", figure, "at most 15 times", long / short <= 15)


def start_up(_, sizes):
    commands = {name: [*REPLAYEVAL, name] for name in ("--help", "run")}
    commands["vcr"] = [sys.executable, "-c", "import vcr"]
    seconds = least_seconds(commands, ROOT, sizes.rounds)
    row('`python -c "import vcr"`', f"{seconds['vcr'] * 1000:.0f} ms")
    for name, label, most in (("--help", "`--help`", 1), ("run", "the example's `run`", 3)):
        ratio = seconds[name] / seconds["vcr"]
        figure = f"{seconds[name] * 1000:.0f} ms, {ratio:.2f} times that"
        row(label, figure, "no slower" if most == 1 else f"at most {most} times", ratio <= most)


def main():
    in_order = per_case, recording, large_suites, large_cases, learning, start_up
    parts = {part.__name__: part for part in in_order}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--folder", type=Path, help="build the projects here, and keep them")
    parser.add_argument(
        "--small", action="store_true", help="only check that it runs: the figures mean nothing"
    )
    options = parser.parse_args()
    sizes = SMALL if options.small else FULL
    # As pip does for every other package, but not for an editable one.
    compileall.compile_dir(ROOT / "src", rx=re.compile("starter"), quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        projects = Projects(options.folder or Path(scratch))
        projects.build(
            recorded_cases=sizes.recorded,
            compared_cases=sizes.few,
            most_cases=sizes.many,
            bulk=sizes.many,
        )
        print("| measure | figure | target | holds |\n|---|---|---|---|")
        for name in options.only or parts:
            parts[name](projects, sizes)


if __name__ == "__main__":
    main()
