"""The files in docs/adapters.md, and the service that its first adapter is for."""

import re

from tests.support.shared import ROOT

PAGE = (ROOT / "docs" / "adapters.md").read_text(encoding="utf-8")
FILES = dict(re.findall(r"(?s)```(?:yaml|python)\n# (.*?)\n(.*?)```", PAGE))

AGENT = """
    import os

    import httpx


    def run(messages):
        with httpx.Client(base_url=os.environ["FLAGS_URL"]) as client:
            client.post("/ListFlags")
            before = client.post("/GetFlag", json={"name": "dark-mode"}).json()
            client.post("/SetFlag", json={"name": "dark-mode", "enabled": True})
        return f"It was {before['flag']['enabled']}."
"""


class Flags:
    def __init__(self):
        self.flags = {"beta": {"name": "beta", "enabled": True, "revision": 7}}
        self.after_write = lambda flag: None

    def __call__(self, request):
        body = request.json() if request.body else {}
        name, found = body.get("name"), self.flags.get(body.get("name"))
        if request.url == "/ListFlags":
            return 200, {"flags": [self.flags[each] for each in sorted(self.flags)]}
        if request.url == "/GetFlag":
            return 200, {"flag": found} if found else {"error": "not found"}
        if request.url == "/DeleteFlag":
            self.flags.pop(name, None)
            return 200, {}
        if request.url != "/SetFlag" or not isinstance(body.get("enabled"), bool):
            return 400, {"error": "bad call"}
        revision = found["revision"] + 1 if found else 1
        self.flags[name] = {"name": name, "enabled": body["enabled"], "revision": revision}
        self.after_write(self.flags[name])
        return 200, {"flag": self.flags[name]}
