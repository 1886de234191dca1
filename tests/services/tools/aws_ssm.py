"""An agent's tools, on boto3."""

import functools
import os

import boto3


@functools.cache
def _client_for(url):
    return boto3.Session().client("ssm", endpoint_url=url)


def _ssm():
    return _client_for(os.environ["SERVICE_URL"])


def get_timeout(name: str):
    try:
        return _ssm().get_parameter(Name=f"/configs/{name}")["Parameter"]["Value"]
    except _ssm().exceptions.ParameterNotFound:
        return None


def set_timeout(name: str, timeout: str):
    _ssm().put_parameter(Name=f"/configs/{name}", Value=timeout, Type="String", Overwrite=True)


def delete(name: str):
    _ssm().delete_parameter(Name=f"/configs/{name}")


TOOLS = [get_timeout, set_timeout, delete]
