import asyncio
import os
import ssl
import threading
from contextlib import closing
from functools import partial

import pytest
import trustme

from replayeval.traffic.interception import intercept
from tests.traffic.clients import CLIENTS, wait_on
from tests.traffic.parts import RawServer


@pytest.fixture(autouse=True)
def intercepting(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    with intercept(offline=False):
        yield


@pytest.fixture
def wait():
    """Runs an awaitable on a loop in another thread, in the caller's context."""
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    yield partial(wait_on, loop)
    wait_on(loop, loop.shutdown_asyncgens())
    wait_on(loop, loop.shutdown_default_executor())
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()


@pytest.fixture(params=CLIENTS)
def make_client(request, wait):
    return lambda **options: closing(CLIENTS[request.param](wait, **options))


@pytest.fixture
def client(make_client):
    with make_client() as made:
        yield made


@pytest.fixture
def server():
    with RawServer() as running:
        yield running


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def trusting(authority, tmp_path):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authority.configure_trust(context)
    context.file = str(tmp_path / "ca.pem")
    authority.cert_pem.write_to_path(context.file)
    return context


@pytest.fixture
def serving(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "config.invalid").configure_cert(context)
    return context


@pytest.fixture
def tls_server(serving):
    with RawServer(serving) as running:
        yield running
