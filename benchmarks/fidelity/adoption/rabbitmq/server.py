"""RabbitMQ's management API, with a virtual host in which a colleague has a policy."""

import base64
import os

SETTINGS = """\
listeners.tcp = none
distribution.listener.interface = 127.0.0.1
management.tcp.ip = 127.0.0.1
management.tcp.port = {port}
"""


def start(host):
    port, mapper, programs = host.port(), host.port(), host.conda("rabbitmq-server=4.2.5") / "bin"
    (host.dir / "plugins").write_text("[rabbitmq_management].")
    (host.dir / "rabbit.conf").write_text(SETTINGS.format(port=port))
    env = {
        "PATH": f"{programs}:{os.environ['PATH']}",
        "ERL_EPMD_PORT": str(mapper),
        "ERL_EPMD_ADDRESS": "127.0.0.1",
        "RABBITMQ_NODENAME": "bench@localhost",
        "RABBITMQ_DIST_PORT": str(host.port()),
        "RABBITMQ_CONFIG_FILE": str(host.dir / "rabbit.conf"),
        "RABBITMQ_ENABLED_PLUGINS_FILE": str(host.dir / "plugins"),
        "RABBITMQ_LOG_BASE": str(host.dir),
        "RABBITMQ_MNESIA_BASE": str(host.dir),
    }
    host.spawn(programs / "epmd", env=env)  # Or the broker starts one that outlives it.
    host.spawn(programs.parent / "lib/rabbitmq/sbin/rabbitmq-server", env=env)

    url, auth = f"http://127.0.0.1:{port}/api", "Basic " + base64.b64encode(b"guest:guest").decode()
    headers = {"Authorization": auth}
    host.wait_for(f"{url}/vhosts", headers=headers)
    host.send("PUT", f"{url}/vhosts/shop", json={}, headers=headers)
    policy = {"pattern": "^old", "definition": {"message-ttl": 5}}
    host.send("PUT", f"{url}/policies/shop/legacy", json=policy, headers=headers)
    return {"RABBIT_URL": url, "RABBIT_AUTH": auth}
