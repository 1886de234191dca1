"""The agent's tools: ordinary functions, whose hints and docstrings the model is shown."""

import os

import boto3

ssm = boto3.client("ssm", endpoint_url=os.environ["SSM_URL"])
FOLDER = "/replayeval-demo"


def get_config(name: str) -> object:
    """Look up a config."""
    try:
        return {"timeout": ssm.get_parameter(Name=f"{FOLDER}/{name}")["Parameter"]["Value"]}
    except ssm.exceptions.ParameterNotFound:
        return "error: not found"


def create_config(name: str) -> object:
    """Create a config with the default settings."""
    try:
        ssm.put_parameter(Name=f"{FOLDER}/{name}", Value="30", Type="String")
    except ssm.exceptions.ParameterAlreadyExists:
        return "error: it exists"
    return "created"


def set_timeout(name: str, seconds: int) -> object:
    """Set a config's timeout."""
    if (found := get_config(name)) == "error: not found":
        return found
    ssm.put_parameter(Name=f"{FOLDER}/{name}", Value=str(seconds), Type="String", Overwrite=True)
    return {"timeout": seconds}


TOOLS = [get_config, create_config, set_timeout]
