"""An agent's tools, on py-consul."""

import os
from urllib.parse import urlsplit

import consul


def _store():
    url = urlsplit(os.environ["SERVICE_URL"])
    return consul.Consul(host=url.hostname, port=url.port or 80, scheme=url.scheme).kv


def get_timeout(name: str):
    entry = _store().get(f"configs/{name}")[1]
    return entry and entry["Value"].decode()


def set_timeout(name: str, timeout: str):
    _store().put(f"configs/{name}", timeout)


def delete(name: str):
    _store().delete(f"configs/{name}")


TOOLS = [get_timeout, set_timeout, delete]
