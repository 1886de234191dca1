"""OpenStack Ironic on SQLite, with fake hardware and a colleague's node.

Needs `ironic` and `ironic-dbsync` on the PATH: `pip install ironic`.
"""

SETTINGS = """\
[DEFAULT]
host = localhost
my_ip = 127.0.0.1
auth_strategy = noauth
rpc_transport = none
enabled_hardware_types = fake-hardware
enabled_boot_interfaces = fake
enabled_deploy_interfaces = fake
enabled_management_interfaces = fake
enabled_power_interfaces = fake
enabled_bios_interfaces = no-bios
enabled_vendor_interfaces = no-vendor
enabled_storage_interfaces = noop
enabled_network_interfaces = noop
[api]
host_ip = 127.0.0.1
port = {port}
[database]
connection = sqlite:///{folder}/ironic.db
sqlite_synchronous = false
[dhcp]
dhcp_provider = none
[oslo_concurrency]
lock_path = {folder}
"""


def start(host):
    port, settings = host.port(), host.dir / "ironic.conf"
    settings.write_text(SETTINGS.format(port=port, folder=host.dir))
    host.run("ironic-dbsync", "--config-file", settings, "create_schema")
    host.spawn("ironic", "--config-file", settings)
    url, headers = f"http://127.0.0.1:{port}", {"X-OpenStack-Ironic-API-Version": "1.96"}
    host.wait_for(f"{url}/v1/drivers/fake-hardware", headers=headers)
    legacy = {"name": "legacy", "driver": "fake-hardware"}
    host.send("POST", f"{url}/v1/nodes", json=legacy, headers=headers)
    return {"IRONIC_URL": url}
