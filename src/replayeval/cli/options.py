"""Flags that several commands share."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

import click

from replayeval.core.errors import UsageError

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(dir_okay=False, path_type=Path)


def _together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _seed(_: click.Context, __: click.Parameter, text: str | None) -> int | str | None:
    if text in (None, "constant", "random"):
        return text
    if not re.fullmatch(r"-?\d{1,18}", text or ""):
        raise click.BadParameter("it must be constant, random or a number")
    return int(text or "")


def _shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("it must read like 1/4, counting from 1")
    return int(match[1]), int(match[2])


def is_http_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.netloc) and text.split() == [text]


def _urls_by_name(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    urls = {}
    for text in texts:
        name, _equals, url = text.partition("=")
        if not (re.fullmatch(r"[\w-]+", name) and is_http_url(url)):
            raise UsageError(
                "--service takes a name and a URL, as in config=https://example.com/v1"
            )
        urls[name] = url
    return urls


def service_urls(help: str) -> Callable[[Command], Command]:
    return click.option(
        "--service",
        "services",
        multiple=True,
        callback=_urls_by_name,
        metavar="NAME=URL",
        help=help,
    )


suites = click.argument("suites", nargs=-1, metavar="[SUITE]...")

selection = _together(
    click.option(
        "--case", "cases", multiple=True, metavar="NAME", help="Only this case; * is a wildcard."
    ),
    click.option("--tag", "tags", multiple=True, metavar="TAG", help="Only cases with this tag."),
    click.option("--track", "tracks", multiple=True, metavar="NAME", help="Only this track."),
    click.option(
        "--model",
        "models",
        multiple=True,
        metavar="PROVIDER:NAME",
        help="In place of the suite's model; repeat to compare.",
    ),
)

running = _together(
    click.option(
        "-j",
        "--jobs",
        type=click.IntRange(min=1),
        metavar="N",
        help="Cases at a time. A live service always takes one.",
    ),
    click.option("--repeat", type=click.IntRange(min=1), metavar="N", help="Runs for each case."),
    click.option(
        "--seed",
        callback=_seed,
        metavar="SEED",
        help="constant (42), random or a number; for APIs that take one.",
    ),
    click.option(
        "--retries",
        type=click.IntRange(min=0),
        default=1,
        metavar="N",
        help="Fresh starts after a live model's outage (1).",
    ),
)

borrow = click.option(
    "--borrow",
    multiple=True,
    metavar="ADDRESS",
    help="Lend an existing resource; it is put back afterwards.",
)

recording = _together(
    click.option("--force", is_flag=True, help="Record every case, stale or not."),
    click.option(
        "--service",
        type=click.Choice(["live", "mock"]),
        default="live",
        help="mock asks the model again and leaves the service alone.",
    ),
    borrow,
)

shard = click.option(
    "--shard", callback=_shard, metavar="I/N", help="Run the Ith of N parts; `report` merges them."
)

reports = _together(
    click.option("--json", type=FILE, help="Write the result that other reports are drawn from."),
    click.option("--junit", type=FILE, help="Write JUnit XML."),
    click.option("--html", type=FILE, help="Write one self-contained page."),
    click.option("--markdown", type=FILE, help="Write a summary for CI."),
    click.option("-v", "--verbose", is_flag=True, help="List every case and check."),
)
