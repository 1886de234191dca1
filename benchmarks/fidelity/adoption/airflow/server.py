"""Airflow's API server, from the `airflow` on the PATH, with a colleague's pool."""

import os


def start(host):
    port = host.port()
    env = {
        "AIRFLOW_HOME": str(host.dir),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "True",
        "SCARF_ANALYTICS": "false",
    }
    host.run("airflow", "db", "migrate", env={"PATH": os.environ["PATH"], **env})
    address = ["--host", "127.0.0.1", "--port", port]
    host.spawn("airflow", "api-server", "--apps", "core", *address, env=env)
    root = f"http://127.0.0.1:{port}"
    auth = "Bearer " + host.wait_for(f"{root}/auth/token").json()["access_token"]
    url, headers = f"{root}/api/v2", {"Authorization": auth}
    host.send("POST", f"{url}/pools", json={"name": "legacy", "slots": 1}, headers=headers)
    return {"AIRFLOW_URL": url, "AIRFLOW_AUTH": auth}
