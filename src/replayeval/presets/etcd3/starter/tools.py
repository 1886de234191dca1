"""The agent's tools: ordinary functions, whose hints and docstrings the model is shown."""

import base64
import json
import os
from typing import Any

import httpx

etcd = httpx.Client(base_url=os.environ["ETCD_URL"])


def get_config(name: str) -> object:
    """Look up a config."""
    pairs = _call("range", key=_key(name)).get("kvs")
    return json.loads(base64.b64decode(pairs[0]["value"])) if pairs else "error: not found"


def create_config(name: str) -> object:
    """Create a config with the default settings."""
    return "created" if _put(name, {"timeout": 30}, revision=0) else "error: it exists"


def set_timeout(name: str, seconds: int) -> object:
    """Set a config's timeout."""
    pairs = _call("range", key=_key(name)).get("kvs")
    if not pairs:
        return "error: not found"
    config = json.loads(base64.b64decode(pairs[0]["value"])) | {"timeout": seconds}
    return config if _put(name, config, pairs[0]["mod_revision"]) else "error: it has just changed"


def _put(name: str, config: object, revision: int) -> bool:
    unchanged = {"key": _key(name), "target": "MOD", "mod_revision": revision}
    put = {"key": _key(name), "value": _base64(json.dumps(config))}
    return "succeeded" in _call("txn", compare=[unchanged], success=[{"request_put": put}])


def _call(method: str, **body: object) -> Any:
    return etcd.post(f"/v3/kv/{method}", json=body).raise_for_status().json()


def _key(name: str) -> str:
    return _base64(f"replayeval-demo/{name}")


def _base64(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


TOOLS = [get_config, create_config, set_timeout]
