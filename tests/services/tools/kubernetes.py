"""An agent's tools, on the official Kubernetes client."""

import os

from kubernetes.client import ApiClient, ApiException, Configuration, CoreV1Api


def _core():
    settings = Configuration(host=os.environ["SERVICE_URL"])
    settings.verify_ssl = False
    bearer = f"Bearer {os.environ['SERVICE_TOKEN']}"
    return CoreV1Api(ApiClient(settings, header_name="Authorization", header_value=bearer))


def get_timeout(name: str):
    try:
        return _core().read_namespaced_config_map(name, "default").data["timeout"]
    except ApiException as error:
        if error.status != 404:
            raise
    return None


def set_timeout(name: str, timeout: str):
    body = {"metadata": {"name": name}, "data": {"timeout": timeout}}
    if get_timeout(name) is None:
        _core().create_namespaced_config_map("default", body)
    else:
        _core().patch_namespaced_config_map(name, "default", body)


def delete(name: str):
    _core().delete_namespaced_config_map(name, "default")


TOOLS = [get_timeout, set_timeout, delete]
