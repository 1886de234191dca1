"""`replayeval serve`."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.declared.adapter import DeclaredAdapter
from replayeval.adapters.errors import AdapterMistake
from replayeval.adapters.simulation import Simulation, unknown_answer
from replayeval.adapters.standalone import StandaloneMock, labelled
from replayeval.cli import options
from replayeval.cli.printing import print_lines, warn
from replayeval.core import jsontext
from replayeval.core.errors import ReplayEvalError, UsageError
from replayeval.core.http import Request, Response
from replayeval.service.state import Given
from replayeval.suite.adapters import standalone_adapter
from replayeval.suite.catalog import Catalog
from replayeval.suite.fixtures import load_given
from replayeval.suite.seeding import seed_all, stacked
from replayeval.traffic.loopback import LoopbackServer

_CONTROL = "/__replayeval/"
_ENDPOINTS = f"POST {_CONTROL}reset, GET {_CONTROL}state, PUT {_CONTROL}state"


@click.command("serve")
@click.argument("service_file", type=options.FILE, required=False)
@click.option("--preset", metavar="NAME", help="Serve a preset, in place of a service file.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 for any (8000).")
@click.option("--host", default="127.0.0.1", help="Others than loopback expose it, without auth.")
@click.option("--given", multiple=True, metavar="FIXTURE", help="Start from this file or fixture.")
@click.option("-q", "--quiet", is_flag=True, help="Do not list requests.")
def command(
    service_file: Path | None,
    preset: str | None,
    port: int,
    host: str,
    given: tuple[str, ...],
    quiet: bool,
) -> None:
    """Serve the mock over HTTP, until interrupted.

    Each answer has the header Replayeval-Answer: derived, or unknown with status 501.

    \b
    Examples:
      replayeval serve service.yaml --port 8000 --given fixtures/billing-exists.yaml
      replayeval serve --preset consul-kv --port 8500
      curl localhost:8000/__replayeval/state             read the state
      curl localhost:8000/__replayeval/reset -X POST     go back to the start
      curl localhost:8000/__replayeval/state -X PUT -d '{"configs/billing": "exists"}'
    """
    if (service_file is None) == (preset is None):
        raise UsageError("give either a service file or --preset NAME")
    adapter = standalone_adapter(service_file or {"preset": preset})
    if isinstance(adapter, DeclaredAdapter):
        adapter.defers_doubts = True
        if not adapter.kinds and not adapter.known.fixed:
            warn("the file describes no resources, so every request is refused")
    layers = [load_given(each, adapter) for each in given]
    handler = _Handler(adapter, quiet)
    stop = threading.Event()
    with LoopbackServer(handler, host, port) as server:
        handler.start(server.url, stacked(Catalog({"service": adapter}), *layers))
        signal.signal(signal.SIGTERM, lambda *_: stop.set())
        print_lines([f"Serving {service_file or preset} on {server.url}", f"  {_ENDPOINTS}"])
        with contextlib.suppress(KeyboardInterrupt):
            while not stop.wait(0.5):  # On Windows, only a wait that ends lets Ctrl-C through.
                pass


class _Handler:
    def __init__(self, adapter: Adapter, quiet: bool) -> None:
        self._adapter, self._quiet = adapter, quiet
        self._started = threading.Event()

    def start(self, url: str, given: Given) -> None:
        try:
            self._standalone = StandaloneMock(self._adapter, url, self._seeding(given))
        finally:
            self._started.set()

    def _seeding(self, given: Given) -> Callable[[Simulation], None]:
        return partial(seed_all, given=given)

    def __call__(self, request: Request) -> Response:
        self._started.wait()
        if request.path.startswith(_CONTROL):
            try:
                return self._control(request)
            except ReplayEvalError as error:
                return Response.of_json(400, {"error": str(error)})
        try:
            answer = self._standalone.answer(request)
        except AdapterMistake as mistake:
            answer = unknown_answer(request, str(mistake))
        response = labelled(answer)
        if not self._quiet:
            # Without the query, which may hold a key.
            line = f"{response.status} {request.method} {request.path}"
            reason = answer.reason.removeprefix(f"{request}: ")
            with contextlib.suppress(OSError):  # A closed pipe is no reason to stop serving.
                print_lines([f"{line}: {reason}" if reason else line], {"501": "yellow"})
        return response

    def _control(self, request: Request) -> Response:
        action = (request.method, request.path.removeprefix(_CONTROL).rstrip("/"))
        if action == ("POST", "reset"):
            self._standalone.reset()
        elif action == ("PUT", "state"):
            self._standalone.reset(self._seeding(load_given(_state_in(request), self._adapter)))
        elif action != ("GET", "state"):
            return Response.of_json(404, {"error": f"there are {_ENDPOINTS}"})
        with self._standalone.lock:
            state = self._standalone.mock.display()
        return Response.of_json(200, {str(address): item for address, item in state.items()})


def _state_in(request: Request) -> jsontext.JsonObject:
    with contextlib.suppress(ValueError):
        if isinstance(state := jsontext.loads(request.body), dict):
            return state
    raise UsageError('the body must be a JSON object such as {"configs/billing": "exists"}')
