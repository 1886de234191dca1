"""The `scim2-server` on the PATH, with a colleague's user."""


def start(host):
    port = host.port()
    host.spawn("scim2-server", "--hostname", "127.0.0.1", "--port", port)
    url = f"http://127.0.0.1:{port}/v2"
    host.wait_for(f"{url}/Users")
    user = {"schemas": ["urn:ietf:params:scim:schemas:core:2.0:User"], "userName": "legacy"}
    host.send("POST", f"{url}/Users", json=user)
    return {"SCIM_URL": url}
