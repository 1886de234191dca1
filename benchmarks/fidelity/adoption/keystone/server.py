"""OpenStack Keystone, from the `keystone-manage` on the PATH. `legacy` is its own project."""

import os
import shutil
from pathlib import Path

SETTINGS = """\
[database]
connection = sqlite:///{folder}/keystone.db
[cache]
enabled = true
backend = dogpile.cache.memory
[fernet_tokens]
key_repository = {folder}/keys
[fernet_receipts]
key_repository = {folder}/keys
"""
SERVE = """\
from wsgiref.simple_server import make_server
from keystone.wsgi.api import application
make_server("127.0.0.1", {port}, application).serve_forever()
"""


def start(host):
    port, settings = host.port(), host.dir / "keystone.conf"
    settings.write_text(SETTINGS.format(folder=host.dir))
    program = Path(shutil.which("keystone-manage"))
    manage = [program, "--config-file", settings]
    host.run(*manage, "db_sync")
    owner = [f"--keystone-user={os.getuid()}", f"--keystone-group={os.getgid()}"]
    host.run(*manage, "fernet_setup", *owner)
    first = ["--bootstrap-password=throwaway", "--bootstrap-project-name=legacy"]
    host.run(*manage, "bootstrap", *first)
    env = {"OS_KEYSTONE_CONFIG_DIR": str(host.dir)}
    host.spawn(program.with_name("python"), "-c", SERVE.format(port=port), env=env)

    url = f"http://127.0.0.1:{port}/v3"
    host.wait_for(url)
    user = {"name": "admin", "domain": {"id": "default"}, "password": "throwaway"}
    identity = {"methods": ["password"], "password": {"user": user}}
    auth = {"identity": identity, "scope": {"system": {"all": True}}}
    token = host.send("POST", f"{url}/auth/tokens", json={"auth": auth}).headers["X-Subject-Token"]
    return {"KEYSTONE_URL": url, "KEYSTONE_TOKEN": token}
