"""Plone with its REST API, two folders and a colleague's collection.

Needs `mkwsgiinstance`, `zconsole` and `runwsgi` on the PATH: `pip install Plone`.
"""

import base64

LOGIN = "editor:throwaway-password-1"
ADD_SITE = """\
import transaction
from AccessControl.SecurityManagement import newSecurityManager
from Products.CMFPlone.factory import addPloneSite
from Testing.makerequest import makerequest

app = makerequest(app)
newSecurityManager(None, app.acl_users.getUser("admin").__of__(app.acl_users))
profiles = ["plone.app.contenttypes:default", "plone.restapi:default"]
site = addPloneSite(app, "Plone", extension_ids=profiles)
site.acl_users.userFolderAddUser("editor", "throwaway-password-1", ["Site Administrator"], [])
transaction.commit()
"""


def start(host):
    port, settings, script = host.port(), host.dir / "etc/zope.ini", host.dir / "add_site.py"
    host.run("mkwsgiinstance", "-d", host.dir, "-u", "admin:throwaway-password-2")
    settings.write_text(settings.read_text().replace("port = 8080", f"port = {port}"))
    script.write_text(ADD_SITE)
    host.run("zconsole", "run", host.dir / "etc/zope.conf", script)
    host.spawn("runwsgi", settings)

    url, auth = f"http://127.0.0.1:{port}", f"Basic {base64.b64encode(LOGIN.encode()).decode()}"
    headers = {"Accept": "application/json", "Authorization": auth}
    host.wait_for(f"{url}/Plone", headers=headers)
    for name in ("configs", "routes"):
        folder = {"@type": "Folder", "id": name, "title": name}
        host.send("POST", f"{url}/Plone", json=folder, headers=headers)
    legacy = {"@type": "Collection", "id": "legacy", "title": "Legacy", "query": []}
    host.send("POST", f"{url}/Plone/configs", json=legacy, headers=headers)
    return {"PLONE_URL": url, "PLONE_AUTH": auth}
