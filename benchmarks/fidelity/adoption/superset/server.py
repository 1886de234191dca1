"""Apache Superset on SQLite, with a colleague's database.

Needs `superset` on the PATH: `pip install apache-superset rich cachetools "flask-caching<2.4"`.
"""

import os

PASSWORD = "throwaway-password-1"
SETTINGS = """\
SECRET_KEY = "throwaway-key-for-a-server-on-loopback"
WTF_CSRF_ENABLED = False
TALISMAN_ENABLED = False
RATELIMIT_ENABLED = False
JWT_ACCESS_TOKEN_EXPIRES = 86400
PREVENT_UNSAFE_DB_CONNECTIONS = False  # The databases are SQLite's, in memory.
"""


def start(host):
    port, settings = host.port(), host.dir / "superset_config.py"
    settings.write_text(SETTINGS)
    env = {
        "PATH": os.environ["PATH"],
        "SUPERSET_HOME": str(host.dir),
        "SUPERSET_CONFIG_PATH": str(settings),
        "SCARF_ANALYTICS": "false",
    }
    user = ["--username", "admin", "--password", PASSWORD, "--email", "admin@example.test"]
    user += ["--firstname", "Ada", "--lastname", "Admin"]
    for command in (["db", "upgrade"], ["fab", "create-admin", *user], ["init"]):
        host.run("superset", *command, env=env, cwd=host.dir)
    host.spawn("superset", "run", "-h", "127.0.0.1", "-p", port, env=env)

    root = f"http://127.0.0.1:{port}"
    host.wait_for(f"{root}/health")
    url, login = f"{root}/api/v1", {"username": "admin", "password": PASSWORD, "provider": "db"}
    auth = "Bearer " + host.send("POST", f"{url}/security/login", json=login).json()["access_token"]
    legacy = {"database_name": "legacy", "sqlalchemy_uri": "sqlite://"}
    host.send("POST", f"{url}/database/", json=legacy, headers={"Authorization": auth})
    return {"SUPERSET_URL": url, "SUPERSET_AUTH": auth}
