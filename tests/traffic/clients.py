"""Every supported client behind one interface. Async ones run on a shared loop, as in a run."""

import asyncio
import http.cookiejar
import os
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from functools import partial

import aiohttp
import httpx
import httpx2
import requests
import urllib3


@dataclass
class Seen:
    """All that a tool could pass on to the model."""

    status: int | None = None
    reason: str | None = None
    headers: dict = field(default_factory=dict)
    body: bytes = b""
    error: type | None = None
    message: str = ""


class Client:
    """`open` returns the status, reason, headers, and a function that reads the next chunk."""

    def fetch(self, url, method="GET", body=None, headers=None, timeout=10):
        seen = Seen()
        try:
            seen.status, seen.reason, got, read = self.open(url, method, body, headers, timeout)
            seen.headers = {name.lower(): value for name, value in got.items()}
            while chunk := read():
                seen.body += chunk
        except Exception as error:
            seen.error, seen.message = type(error), str(error)
        return seen

    def close(self):
        self.session.close()


class Httpx(Client):
    def __init__(self, library, _wait, tls=None, **options):
        self.session = library.Client(follow_redirects=True, verify=tls or False, **options)
        self.timeout, self.dropped = library.ReadTimeout, library.RemoteProtocolError
        self.cut = library.RemoteProtocolError

    def open(self, url, method="GET", body=None, headers=None, timeout=10):
        request = self.session.build_request(
            method, url, content=body, headers=headers, timeout=timeout
        )
        got = self.session.send(request, stream=True)
        return got.status_code, got.reason_phrase, got.headers, partial(next, got.iter_bytes(), b"")


class AsyncHttpx(Client):
    def __init__(self, library, wait, tls=None, **options):
        self.session = library.AsyncClient(follow_redirects=True, verify=tls or False, **options)
        self.timeout, self.dropped = library.ReadTimeout, library.RemoteProtocolError
        self.cut, self.wait = library.RemoteProtocolError, wait

    def open(self, url, method="GET", body=None, headers=None, timeout=10):
        request = self.session.build_request(
            method, url, content=streamed(body), headers=headers, timeout=timeout
        )
        got = self.wait(self.session.send(request, stream=True))
        chunks = got.aiter_bytes()
        return (
            got.status_code,
            got.reason_phrase,
            got.headers,
            lambda: self.wait(anext(chunks, b"")),
        )

    def close(self):
        self.wait(self.session.aclose())


class Requests(Client):
    timeout, dropped = requests.ReadTimeout, requests.ConnectionError
    cut = requests.exceptions.ChunkedEncodingError

    def __init__(self, _wait, tls=None):
        self.session, self.verify = requests.Session(), tls.file if tls else True

    def open(self, url, method="GET", body=None, headers=None, timeout=10):
        got = self.session.request(
            method,
            url,
            headers=headers,
            data=body,
            timeout=timeout,
            stream=True,
            verify=self.verify,
        )
        return got.status_code, got.reason, got.headers, partial(next, got.iter_content(None), b"")


class Urllib3(Client):
    timeout, dropped = urllib3.exceptions.ReadTimeoutError, urllib3.exceptions.ProtocolError
    cut = urllib3.exceptions.ProtocolError

    def __init__(self, _wait, tls=None):
        proxy = os.environ.get("http_proxy") or os.environ.get("https_proxy")
        credentials = urllib3.make_headers(proxy_basic_auth="ann:pw")
        manager = partial(urllib3.ProxyManager, proxy, proxy_headers=credentials)
        self.session = (manager if proxy else urllib3.PoolManager)(ca_certs=tls and tls.file)

    def open(self, url, method="GET", body=None, headers=None, timeout=10):
        got = self.session.urlopen(
            method,
            url,
            body=body,
            headers=headers or {},
            timeout=timeout,
            retries=urllib3.Retry(read=False, redirect=5),
            chunked=not isinstance(body, bytes | None),
            preload_content=False,
        )
        return got.status, got.reason, got.headers, partial(next, got.stream(None), b"")

    def close(self):
        self.session.clear()


class Urllib(Client):
    timeout, dropped = TimeoutError, http.client.RemoteDisconnected
    cut = http.client.IncompleteRead

    def __init__(self, _wait, tls=None):
        self.session = urllib.request.build_opener(
            urllib.request.HTTPCookieProcessor(), urllib.request.HTTPSHandler(context=tls)
        )

    def open(self, url, method="GET", body=None, headers=None, timeout=10):
        request = urllib.request.Request(url, body, headers or {}, method=method)
        try:
            got = self.session.open(request, timeout=timeout)
        except urllib.error.HTTPError as error:
            got = error
        return got.status, got.reason, got.headers, lambda: got.read1(65536)


class Aiohttp(Client):
    timeout, dropped = aiohttp.SocketTimeoutError, aiohttp.ServerDisconnectedError
    cut = aiohttp.ClientPayloadError

    def __init__(self, wait, tls=None):
        async def session():
            return aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True), trust_env=True)

        self.session, self.wait, self.tls = wait(session()), wait, tls or True

    def open(self, url, method="GET", body=None, headers=None, timeout=10):
        limit = aiohttp.ClientTimeout(sock_read=timeout)
        got = self.wait(
            self.session.request(
                method, url, data=streamed(body), headers=headers, timeout=limit, ssl=self.tls
            )
        )
        return got.status, got.reason, got.headers, lambda: self.wait(got.content.readany())

    def close(self):
        self.wait(self.session.close())


CLIENTS = {
    "httpx": partial(Httpx, httpx),
    "httpx2": partial(Httpx, httpx2),
    "httpx-async": partial(AsyncHttpx, httpx),
    "httpx2-async": partial(AsyncHttpx, httpx2),
    "requests": Requests,
    "urllib": Urllib,
    "urllib3": Urllib3,
    "aiohttp": Aiohttp,
}


def streamed(body):
    async def chunks():
        for chunk in body:
            yield chunk

    return body if body is None or isinstance(body, bytes) else chunks()


def wait_on(loop, awaitable):
    async def awaited():
        return await awaitable

    return asyncio.run_coroutine_threadsafe(awaited(), loop).result(20)
