"""An agent's tools, on hvac."""

import os

import hvac


def _store():
    return hvac.Client(os.environ["SERVICE_URL"], os.environ["SERVICE_TOKEN"]).secrets.kv.v2


def get_timeout(name: str):
    try:
        secret = _store().read_secret_version(f"configs/{name}", raise_on_deleted_version=True)
    except hvac.exceptions.InvalidPath:
        return None
    return secret["data"]["data"]["timeout"]


def set_timeout(name: str, timeout: str):
    _store().create_or_update_secret(f"configs/{name}", {"timeout": timeout})


def delete(name: str):
    _store().delete_metadata_and_all_versions(f"configs/{name}")


TOOLS = [get_timeout, set_timeout, delete]
