"""OpenStack Glance, with a colleague's namespace.

Needs `glance-manage` on the PATH: `pip install glance`.
"""

import shutil
from pathlib import Path

SETTINGS = """\
[DEFAULT]
enabled_backends = local:file
[database]
connection = sqlite:///{folder}/glance.db
[glance_store]
default_backend = local
[local]
filesystem_store_datadir = {folder}/images
[os_glance_staging_store]
filesystem_store_datadir = {folder}/staging
[os_glance_tasks_store]
filesystem_store_datadir = {folder}/tasks
[paste_deploy]
config_file = {folder}/paste.ini
"""
# No Keystone: the context middleware takes the caller from the headers that Keystone's would set.
PIPELINE = """\
[pipeline:glance-api]
pipeline = context root
[filter:context]
paste.filter_factory = glance.api.middleware.context:ContextMiddleware.factory
[composite:root]
paste.composite_factory = glance.api:root_app_factory
/v2 = v2
[app:v2]
paste.app_factory = glance.api.v2.router:API.factory
"""
SERVE = """\
from wsgiref.simple_server import make_server
from glance.common.wsgi_app import init_app

app = init_app()
ADMIN = {{
    "HTTP_X_IDENTITY_STATUS": "Confirmed",
    "HTTP_X_USER_ID": "lab",
    "HTTP_X_PROJECT_ID": "shop",
    "HTTP_X_ROLES": "admin,member,reader",
}}
make_server("127.0.0.1", {port}, lambda env, start: app(env | ADMIN, start)).serve_forever()
"""


def start(host):
    port, settings = host.port(), host.dir / "glance-api.conf"
    settings.write_text(SETTINGS.format(folder=host.dir))
    (host.dir / "paste.ini").write_text(PIPELINE)
    program = Path(shutil.which("glance-manage"))
    host.run(program, "--config-file", settings, "db_sync")
    env = {"OS_GLANCE_CONFIG_DIR": str(host.dir)}
    host.spawn(program.with_name("python"), "-c", SERVE.format(port=port), env=env)

    url = f"http://127.0.0.1:{port}/v2/metadefs"
    host.wait_for(f"{url}/namespaces")
    host.send("POST", f"{url}/namespaces", json={"namespace": "legacy"})
    return {"GLANCE_URL": url}
