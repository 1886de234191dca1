"""Run the agent on N cases under another recorder: peer.py vcrpy|cassetter|floor N [record]"""

import contextlib
import itertools
import json
import os
import sys
from pathlib import Path

import httpx
import httpx2
import openai

# These recorders match on the URLs that were recorded, and the agent reads them as it is imported.
os.environ.update(json.loads(Path("variables.json").read_text()))

import agent
import tools


def vcrpy(path, recording):
    import vcr

    mode = "once" if recording else "none"
    return vcr.use_cassette(path, record_mode=mode, match_on=["method", "uri", "body"])


def cassetter(path, recording):
    import cassetter

    mode = "once" if recording else "none"
    return cassetter.use_cassette(path, record_mode=mode, match_on=["method", "uri", "json_body"])


def floor(path, recording):
    return contextlib.nullcontext()


def answer_from_memory():
    bodies = itertools.cycle([body.encode() for body in json.loads(Path("floor.json").read_text())])

    def transport(library):
        headers = {"content-type": "application/json"}
        return library.MockTransport(
            lambda _: library.Response(200, headers=headers, content=next(bodies))
        )

    agent.client = openai.OpenAI(http_client=httpx2.Client(transport=transport(httpx2)))
    tools.api = httpx.Client(base_url=tools.api.base_url, transport=transport(httpx))


def main(name, count, recording=False):
    if name == "floor":
        answer_from_memory()
    for number in range(int(count)):
        with globals()[name](f"{name}/{number}.yaml", recording):
            message = f"Ticket T{number:05}: set billing's timeout to 60"
            assert agent.run([{"role": "user", "content": message}]) == "It is 60 seconds now."


if __name__ == "__main__":
    main(*sys.argv[1:])
