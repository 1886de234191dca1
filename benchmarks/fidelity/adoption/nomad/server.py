"""One Nomad server that runs no jobs, with a colleague's namespace."""

import json


def start(host):
    ports = {name: host.port() for name in ("http", "rpc", "serf")}
    settings = {
        "data_dir": str(host.dir),
        "bind_addr": "127.0.0.1",
        "ports": ports,
        "advertise": dict.fromkeys(ports, "127.0.0.1"),
        "server": {"enabled": True, "bootstrap_expect": 1},
        "consul": {"server_auto_join": False, "client_auto_join": False, "auto_advertise": False},
        "disable_update_check": True,
    }
    (host.dir / "nomad.json").write_text(json.dumps(settings))
    host.spawn(host.conda("nomad=1.11.3") / "bin/nomad", "agent", "-config=nomad.json")
    url = f"http://127.0.0.1:{ports['http']}/v1"
    host.wait_for(f"{url}/namespace/default")
    host.send("PUT", f"{url}/namespace/legacy", json={"Name": "legacy"})
    return {"NOMAD_URL": url}
