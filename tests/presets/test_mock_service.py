from replayeval import MockService


def test_consul():
    consul = MockService({"preset": "consul-kv"}, given={"kv/a/b": {"value": {"timeout": 30}}})
    with consul.client() as client:
        assert client.get("/v1/kv/a/b?raw").json() == {"timeout": 30}
        assert client.put("/v1/kv/a/c", content="text").json() is True
    assert consul.state["kv/a/c"]["value"] == "text"


def test_etcd():
    etcd = MockService({"preset": "etcd3"})
    etcd.state["kv/a"] = {"value": "30"}
    with etcd.client() as client:
        assert client.post("/v3/kv/deleterange", json={"key": "YQ=="}).json()["deleted"] == "1"
    assert "kv/a" not in etcd.state


def test_vault_after_its_state_is_edited():
    vault = MockService({"preset": "vault-kv2", "mounts": ["kv"]}, given={"kv/a": {"timeout": 30}})
    vault.state["kv/a"] = vault.state["kv/a"] | {"timeout": 45}
    with vault.client() as client:
        assert client.get("/v1/kv/data/a").json()["data"]["data"] == {"timeout": 45}
        assert client.delete("/v1/kv/data/a").status_code == 204
    assert vault.state["kv/a"]["_deleted"] is True
