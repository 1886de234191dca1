"""OpenStack Neutron's API, with no agents and no Keystone, and a colleague's network.

Needs `neutron-db-manage` on the PATH: `pip install neutron eventlet`.
"""

import shutil
from pathlib import Path

SETTINGS = """\
[DEFAULT]
core_plugin = ml2
auth_strategy = noauth
api_paste_config = {venv}/etc/neutron/api-paste.ini
transport_url = fake:/
state_path = {folder}
rpc_workers = 0
dhcp_agent_notification = false
notify_nova_on_port_status_changes = false
notify_nova_on_port_data_changes = false
[database]
connection = sqlite:///{folder}/neutron.db
[oslo_concurrency]
lock_path = {folder}
"""
# The migrations do not run on SQLite, so the tables come from the models.
TABLES = """\
from neutron.db.migration.models import head
from sqlalchemy import create_engine

head.get_metadata().create_all(create_engine("sqlite:///neutron.db"))
"""
SERVE = """\
from wsgiref.simple_server import make_server
from neutron.wsgi.api import application

make_server("127.0.0.1", {port}, application).serve_forever()
"""


def start(host):
    port, venv = host.port(), Path(shutil.which("neutron-db-manage")).parents[1]
    (host.dir / "neutron.conf").write_text(SETTINGS.format(folder=host.dir, venv=venv))
    host.run(venv / "bin/python", "-c", TABLES, cwd=host.dir)
    env = {"OS_NEUTRON_CONFIG_DIR": str(host.dir), "OS_NEUTRON_CONFIG_FILES": "neutron.conf"}
    host.spawn(venv / "bin/python", "-c", SERVE.format(port=port), env=env)

    url = f"http://127.0.0.1:{port}"
    host.wait_for(f"{url}/v2.0/networks")
    host.send(
        "POST", f"{url}/v2.0/networks", json={"network": {"name": "legacy", "project_id": "shop"}}
    )
    return {"NEUTRON_URL": url}
