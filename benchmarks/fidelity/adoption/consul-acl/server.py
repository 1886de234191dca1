"""A Consul agent in development mode, with ACLs and a colleague's policy."""

TOKEN = "throwaway-root-1"


def start(host):
    port = host.port()
    host.spawn(
        *(host.conda("consul=1.7.3") / "bin/consul", "agent", "-dev", "-log-level=warn"),
        *("-bind=127.0.0.1", "-client=127.0.0.1", f"-http-port={port}"),
        *(f"-serf-lan-port={host.port()}", f"-server-port={host.port()}"),
        *("-dns-port=-1", "-grpc-port=-1", "-serf-wan-port=-1", "-hcl=disable_update_check=true"),
        f'-hcl=acl {{ enabled = true, tokens {{ master = "{TOKEN}" }} }}',
    )
    url, headers = f"http://127.0.0.1:{port}/v1/acl", {"X-Consul-Token": TOKEN}
    host.wait_for(f"{url}/policies", headers=headers)
    host.send("PUT", f"{url}/policy", json={"Name": "legacy"}, headers=headers)
    return {"CONSUL_URL": url, "CONSUL_TOKEN": TOKEN}
