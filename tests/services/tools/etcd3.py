"""An agent's tools, on httpx, since etcd's own client speaks gRPC."""

import base64
import os

import httpx


def _call(method, name, **texts):
    texts["key"] = f"configs/{name}"
    body = {field: base64.b64encode(text.encode()).decode() for field, text in texts.items()}
    url = f"{os.environ['SERVICE_URL']}/v3/kv/{method}"
    return httpx.post(url, json=body, trust_env=False).raise_for_status().json()


def get_timeout(name: str):
    pairs = _call("range", name).get("kvs")
    return pairs and base64.b64decode(pairs[0]["value"]).decode()


def set_timeout(name: str, timeout: str):
    _call("put", name, value=timeout)


def delete(name: str):
    _call("deleterange", name)


TOOLS = [get_timeout, set_timeout, delete]
