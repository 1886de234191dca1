"""The identity store of a Vault in development mode, with a colleague's entity."""

TOKEN = "throwaway-root-1"


def start(host):
    address = f"127.0.0.1:{host.port()}"
    command = [host.conda("vault=2.0.1") / "bin/vault", "server", "-dev", "-dev-no-store-token"]
    host.spawn(*command, f"-dev-root-token-id={TOKEN}", f"-dev-listen-address={address}")
    url, headers = f"http://{address}/v1/identity", {"X-Vault-Token": TOKEN}
    host.wait_for(f"{url}/oidc/config", headers=headers)
    host.send("POST", f"{url}/entity/name/legacy", json={}, headers=headers)
    return {"VAULT_URL": url, "VAULT_TOKEN": TOKEN}
