"""A request counts for its own case, or for none."""

import asyncio
import os
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import httpx
import pytest
import requests

from replayeval.core.http import Response
from replayeval.traffic.interception import intercept
from replayeval.traffic.outcomes import Blocked
from replayeval.traffic.scope import unintercepted
from tests.support.workspace import BASICS
from tests.traffic.parts import OK, Case

URL = "http://config.invalid/x"


def attempt(url=URL):
    try:
        return requests.get(url).text
    except requests.ConnectionError as error:
        return error.args[0].args[1]  # Inside urllib3's ProtocolError.


def in_thread(work):
    results = []
    thread = threading.Thread(target=lambda: results.append(work()))
    thread.start()
    thread.join()
    return results[0]


def test_100_cases_32_at_a_time_share_a_client_and_a_pool(client, server):
    together = threading.Barrier(32)

    def run(number):
        url = f"{server.url}/configs/x?case={number}"
        with Case(Response(200, {}, b"%d" % number)) as case:
            if number < 32:
                together.wait(20)
            answers = [client.fetch(url), tools.submit(client.fetch, url).result()]
        assert [seen.body for seen in answers] == [b"%d" % number] * 2
        assert [request.url for request in case.requests] == [url] * 2
        return case.escapes

    with intercept(offline=True), ThreadPoolExecutor(4) as tools, ThreadPoolExecutor(32) as cases:
        assert list(cases.map(run, range(100))) == [[]] * 100
    assert server.requests == []


def test_concurrent_recordings_stay_apart(client, server):
    server.script = lambda request: request.wfile.write(
        b"HTTP/1.0 200 OK\r\n\r\n" + request.path.encode()
    )

    def run(number):
        with Case() as case:
            client.fetch(f"{server.url}/{number}")
        return [response.body for response in case.recorded]

    with ThreadPoolExecutor(16) as cases:
        assert list(cases.map(run, range(16))) == [[b"/%d" % number] for number in range(16)]


def test_tasks_and_their_threads_keep_their_case():
    async def run(number, session):
        async def fetch():
            async with session.get(URL) as response:
                return await response.text()

        with Case(Response(200, {}, b"%d" % number)):
            in_pool = asyncio.get_running_loop().run_in_executor(None, attempt)
            return await asyncio.gather(fetch(), asyncio.to_thread(attempt), in_pool)

    async def main():
        async with aiohttp.ClientSession() as session:
            return await asyncio.gather(*(run(number, session) for number in range(20)))

    assert asyncio.run(main()) == [[str(number)] * 3 for number in range(20)]


def test_a_bare_thread_belongs_to_the_only_running_case():
    with Case(OK):
        assert in_thread(attempt) == "mock"


def test_a_bare_thread_among_several_cases_is_refused_and_all_are_told():
    with Case(OK) as first, Case(OK) as second:
        refusal = in_thread(lambda: attempt(f"{URL}?key=secret"))
    assert "--jobs 1" in str(refusal)
    assert "secret" not in str(refusal)
    for case in (first, second):
        assert case.requests == []
        assert [(e.host, e.port, e.url, e.ambiguous) for e in case.escapes] == [
            ("config.invalid", 80, URL, True)
        ]


@pytest.mark.parametrize("how", [lambda work: work(), in_thread], ids=["itself", "its child"])
def test_a_thread_that_outlives_its_case_counts_for_no_other(how, server):
    go, results = threading.Event(), []

    def late():
        go.wait()
        results.append(how(lambda: attempt(server.url)))

    with Case(fenced=False) as first:
        thread = threading.Thread(target=late)
        thread.start()
    with Case(fenced=False) as second:
        go.set()
        thread.join()
    assert "has ended" in str(results[0])
    assert first.requests + second.requests + second.escapes + server.requests == []


def test_a_job_that_outlives_its_case_is_refused(server):
    go = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        with Case(fenced=False):
            late = pool.submit(lambda: go.wait() and attempt(server.url))
        go.set()
        assert isinstance(late.result(), Blocked)
        assert pool.submit(attempt, server.url).result() == "live"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_forked_child_is_not_answered_by_a_copy_of_its_case():
    with Case(OK):
        if (child := os.fork()) == 0:
            try:
                os._exit(7 if isinstance(attempt(), Blocked) else 1)
            finally:
                os._exit(2)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


@pytest.mark.parametrize("sort", ["Queue", "SimpleQueue"])
def test_a_worker_serves_each_case_that_queues_work_for_it(sort):
    jobs, results = getattr(queue, sort)(), getattr(queue, sort)()

    def work():
        while url := jobs.get():
            results.put(attempt(url))

    worker = threading.Thread(target=work, daemon=True)
    for number in range(3):
        with Case(Response(200, {}, b"%d" % number)):
            if number == 0:
                worker.start()
            jobs.put(URL)
            assert results.get(timeout=10) == str(number)
    jobs.put(None)
    worker.join()


def test_outside_every_case_only_an_offline_run_refuses(server):
    assert attempt(server.url) == "live"
    with intercept(offline=True):
        with intercept(offline=True):
            pass
        assert "no case is running" in str(attempt(server.url))
        with unintercepted():
            assert attempt(server.url) == "live"
    assert attempt(server.url) == "live"


def test_in_process_transports_are_left_alone():
    async def app(_scope, _receive, send):
        await send({"type": "http.response.start", "status": 201})
        await send({"type": "http.response.body"})

    async def through_asgi():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.get(URL)

    with Case(OK) as case:
        mocked = httpx.Client(transport=httpx.MockTransport(lambda _: httpx.Response(202)))
        assert mocked.get(URL).status_code == 202
        assert asyncio.run(through_asgi()).status_code == 201
    assert case.requests + case.escapes == []


def test_libraries_are_patched_when_the_user_imports_them_and_not_before():
    program = """if True:
        import sys
        from replayeval.core.http import Response
        from replayeval.traffic.interception import intercept
        from replayeval.traffic.scope import Scope

        with intercept(offline=True), Scope(lambda _: Response(201), sys.exit, fenced=True):
            heavy = {"aiohttp", "asyncio", "h11", "httpx", "httpx2", "requests", "socket", "ssl"}
            print(sorted(heavy & set(sys.modules)))
            from httpx2 import get
            import requests, urllib.request
            url = "https://config.invalid"
            print(get(url).status_code, requests.get(url).status_code)
            print(urllib.request.urlopen(url).status)
    """
    command = [sys.executable, "-B", "-c", program]
    done = subprocess.run(command, env=BASICS, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n201 201\n201\n", "")
