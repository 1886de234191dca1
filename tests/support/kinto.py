"""A real Kinto server on loopback. Import both fixtures to use `kinto`."""

import base64
from contextlib import contextmanager

import httpx
import pytest

from example import live

USER, PASSWORD = "tester", "kinto-pass-7f3a9c"
HEADERS = {"Authorization": "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()}


class Kinto:
    """`client` is logged in, and takes paths relative to the bucket."""

    def __init__(self, url):
        self.url = url
        self.bucket_url = f"{url}/buckets/cfg"
        self.headers = dict(HEADERS)
        self.client = httpx.Client(base_url=self.bucket_url, headers=HEADERS, trust_env=False)

    def reset(self):
        """Leave nothing but the empty bucket."""
        self.client.post(f"{self.url}/__flush__").raise_for_status()
        self.client.put(self.bucket_url).raise_for_status()

    def put(self, path, data=None, **beside_data):
        response = self.client.put(path, json={"data": data or {}, **beside_data})
        return response.raise_for_status().json()["data"]

    def snapshot(self, *, timestamps=False):
        """Return every bucket, collection and record by its path, with its permissions."""
        found = {}
        self._walk("", ("buckets", "collections", "records"), found)
        if not timestamps:
            for body in found.values():
                del body["data"]["last_modified"]
        return found

    def _walk(self, parent, levels, found):
        for item in self._get(f"{parent}/{levels[0]}")["data"]:
            path = f"{parent}/{levels[0]}/{item['id']}"
            found[path] = self._get(path)
            if levels[1:]:
                self._walk(path, levels[1:], found)

    def _get(self, path):
        return self.client.get(self.url + path).raise_for_status().json()


@contextmanager
def running_kinto():
    with live.running_kinto() as url:
        server = Kinto(url)
        with server.client:
            server.reset()
            yield server


@pytest.fixture(scope="session")
def kinto_server():
    with running_kinto() as server:
        yield server


@pytest.fixture
def kinto(kinto_server):
    kinto_server.reset()
    return kinto_server
