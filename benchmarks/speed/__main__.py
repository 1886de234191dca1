"""Time replayeval beside vcrpy, cassetter and the floor: python -m benchmarks.speed

Every figure is from whole processes, and is the least of several tries.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.projects import REPLAYEVAL, Projects

ROOT = Path(__file__).resolve().parents[2]
FEW, MANY, BULK = 1_000, 10_000, 10_000


class Timer:
    def __init__(self, projects, tries):
        self._projects, self._tries = projects, tries
        self.megabytes = 0.0
        """The largest process of the last command."""

    def __call__(self, *command, cwd=None, tries=None):
        return min(self._once(command, cwd) for _ in range(tries or self._tries))

    def run(self, suite, *flags):
        return self(*REPLAYEVAL, "run", suite, *flags)

    def _once(self, command, cwd):
        with tempfile.TemporaryFile() as output:
            started = time.perf_counter()
            process = subprocess.Popen(
                command,
                cwd=cwd or self._projects.folder,
                env=self._projects.live,
                stdout=output,
                stderr=output,
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode, self.megabytes = status, usage.ru_maxrss / 1024
            if status:
                output.seek(0)
                raise SystemExit(f"{' '.join(command)} failed:\n{output.read().decode()[-3000:]}")
        return seconds


def row(measure, figure, target="", holds=None):
    print(
        f"| {measure} | {figure} | {target} | {'' if holds is None else 'yes' if holds else 'NO'} |",
        flush=True,
    )


def per_case(projects, timer):
    def further(seconds_for):
        return (seconds_for(FEW) - seconds_for(1)) / (FEW - 1) * 1000

    peers = {
        name: further(lambda cases, name=name: timer(sys.executable, "peer.py", name, str(cases)))
        for name in ("vcrpy", "cassetter", "floor")
    }
    for name, milliseconds in peers.items():
        row(f"per further case: {name}", f"{milliseconds:.2f} ms")
    for agent, label, least in (("own", "own agent", 3), ("loop", "built-in loop", 6)):
        ours = further(
            lambda cases, agent=agent: timer.run(projects.suite(agent, cases), "--jobs", "1")
        )
        ratio = peers["vcrpy"] / ours
        figure = f"{ours:.2f} ms, {ratio:.1f} times as fast as vcrpy"
        row(f"per further case: replayeval, {label}", figure, f"{least} times", ratio >= least)


def large_suites(projects, timer):
    few, many = (projects.suite("loop", cases) for cases in (FEW, MANY))
    short, long = timer.run(few, "--jobs", "1"), timer.run(many, "--jobs", "1")
    figure = f"{long:.1f} s against {short:.2f} s, {long / short:.1f} times"
    row("10,000 cases against 1,000, one job", figure, "at most 11 times", long / short <= 11)
    row(
        "memory at 10,000 cases", f"{timer.megabytes:.0f} MB", "under 500 MB", timer.megabytes < 500
    )
    spread = timer.run(many)
    figure = f"{spread:.1f} s, {long / spread:.2f} times as fast as one job"
    row(f"10,000 cases on {os.cpu_count()} cores", figure, "1.6 times", long / spread >= 1.6)


def large_cases(projects, timer):
    def per_request(name, **size):
        idle = (
            timer.run(projects.bulk_suite(name, **{**size, "requests": 0}), "--jobs", "1")
            if "resources" in size
            else empty
        )
        return (timer.run(projects.bulk_suite(name, **size), "--jobs", "1") - idle) / BULK * 1e6

    empty = timer.run(projects.bulk_suite("none", requests=0))
    cassettes = (
        per_request("short", requests=100, cases=BULK // 100),
        per_request("long", requests=BULK),
    )
    states = (
        per_request("few", requests=BULK, resources=100),
        per_request("many", requests=BULK, resources=BULK),
    )
    for noun, (small, large) in {"exchanges in a cassette": cassettes, "resources": states}.items():
        figure = f"{large:.0f} µs against {small:.0f} µs"
        row(f"per request, 10,000 {noun} against 100", figure, "within 2 times", large <= 2 * small)


def learning(projects, timer):
    def learn(exchanges):
        har, times = projects.har(exchanges), []
        for _ in range(2):
            (projects.folder / "learned.yaml").unlink(missing_ok=True)
            times.append(timer(*REPLAYEVAL, "learn", har, "-o", "learned.yaml", tries=1))
        return min(times)

    short, long = learn(FEW), learn(MANY)
    figure = f"{long:.1f} s against {short:.2f} s, {long / short:.1f} times"
    row("`learn`, 10,000 exchanges against 1,000", figure, "at most 15 times", long / short <= 15)


def start_up(projects, timer):
    vcr = timer(sys.executable, "-c", "import vcr", tries=10)
    row('`python -c "import vcr"`', f"{vcr * 1000:.0f} ms")
    for label, arguments, most in (
        ("`--help`", ["--help"], 1),
        ("the example's `run`", ["run"], 3),
    ):
        ours = timer(*REPLAYEVAL, *arguments, cwd=ROOT, tries=10)
        figure = f"{ours * 1000:.0f} ms, {ours / vcr:.2f} times that"
        row(label, figure, f"at most {most} times that", ours <= most * vcr)


def main():
    parts = {
        part.__name__: part for part in (per_case, large_suites, large_cases, learning, start_up)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=parts)
    parser.add_argument("--tries", type=int, default=3)
    parser.add_argument("--folder", type=Path, help="build the projects here, and keep them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        projects = Projects(options.folder or Path(scratch))
        projects.build(peer_cases=FEW, most_cases=MANY, bulk=BULK)
        print("| measure | figure | target | holds |\n|---|---|---|---|")
        for name in options.only or parts:
            parts[name](projects, Timer(projects, options.tries))


if __name__ == "__main__":
    main()
