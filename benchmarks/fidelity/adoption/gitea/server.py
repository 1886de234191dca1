"""Gitea with one repository, in which a colleague has a milestone."""

SETTINGS = """\
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = {folder}
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
DOMAIN = 127.0.0.1
DISABLE_SSH = true
OFFLINE_MODE = true
"""


def start(host):
    port, settings = host.port(), host.dir / "app.ini"
    settings.write_text(SETTINGS.format(folder=host.dir, port=port))
    gitea = [host.conda("gitea=1.25.5") / "bin/gitea", "--config", settings]
    host.run(*gitea, "migrate")
    user = ["--username=lab", "--password=throwaway", "--email=lab@example.com", "--admin"]
    said = host.run(*gitea, "admin", "user", "create", *user, "--access-token")
    auth = "token " + next(word for word in said.split() if len(word) == 40)
    host.spawn(*gitea, "web")

    api, headers = f"http://127.0.0.1:{port}/api/v1", {"Authorization": auth}
    host.wait_for(f"{api}/version")
    host.send("POST", f"{api}/user/repos", json={"name": "shop"}, headers=headers)
    url = f"{api}/repos/lab/shop"
    host.send("POST", f"{url}/milestones", json={"title": "legacy"}, headers=headers)
    return {"GITEA_URL": url, "GITEA_AUTH": auth}
