"""Prefect's server, from the `prefect` on the PATH, with a colleague's work pool."""


def start(host):
    port = host.port()
    env = {"PREFECT_SERVER_ANALYTICS_ENABLED": "false", "DO_NOT_TRACK": "1"}
    host.spawn("prefect", "server", "start", "--no-ui", "--no-services", "--port", port, env=env)
    url = f"http://127.0.0.1:{port}/api"
    host.wait_for(f"{url}/health")
    host.send("POST", f"{url}/work_pools/", json={"name": "legacy"})
    return {"PREFECT_URL": url}
