"""Services that are programs of their own."""

import contextlib
import json
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from histories import Resource
from running import client, free_port, running


def _etcd(port):
    peer, own = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{port}"
    urls = [f"--listen-client-urls={own}", f"--advertise-client-urls={own}"]
    urls += [f"--listen-peer-urls={peer}", f"--initial-advertise-peer-urls={peer}"]
    return running(["etcd", "--enable-v2", *urls, f"--initial-cluster=default={peer}"], port)


class EtcdV2:
    generated_fields = ["createdIndex", "modifiedIndex", "index", "cause"]
    id_fields, revision_parameters = ["modifiedIndex"], ["prevIndex"]

    def __init__(self):
        self.projects, self.flags = self._resource("projects"), self._resource("flags")

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with _etcd(self._port):
            yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port) as link:
            for name in ("projects", "flags"):
                link.delete(f"/v2/keys/{name}?recursive=true")
            yield link

    def _resource(self, name):
        def put(item, query, fields):
            value = " ".join(map(str, fields.values()))
            return "PUT", f"/v2/keys/{name}/{item.id}?{query}", {"data": {"value": value}}

        return Resource(
            url=lambda item: f"/v2/keys/{name}/{item.id}",
            create=lambda item: put(item, "prevExist=false", item.fields),
            list=lambda _: f"/v2/keys/{name}?sorted=true",
            revision=lambda response: response.json()["node"]["modifiedIndex"],
            replace=lambda item, index: put(item, f"prevIndex={index}", item.fields),
            patch=lambda item, some: put(item, "prevExist=true", some),
        )


def _secret(item):
    return f"/v1/secret/data/{item.id}"


class Vault:
    """Version 1 of the key-value engine for projects, and version 2 for flags."""

    generated_fields = ["request_id", "created_time", "deletion_time"]
    projects = Resource(
        url=lambda item: f"/v1/kv/{item.id}",
        create=lambda item: ("POST", f"/v1/kv/{item.id}", {"json": item.fields}),
        list=lambda _: "/v1/kv/?list=true",
        replace=lambda item, _: ("PUT", f"/v1/kv/{item.id}", {"json": item.fields}),
    )
    flags = Resource(
        url=_secret,
        create=lambda item: (
            "POST",
            _secret(item),
            {"json": {"options": {"cas": 0}, "data": item.fields}},
        ),
        list=lambda _: "/v1/secret/metadata/?list=true",
        revision=lambda r: r.json()["data"].get("metadata", r.json()["data"])["version"],
        replace=lambda item, version: (
            "POST",
            _secret(item),
            {"json": {"options": {"cas": version}, "data": item.fields}},
        ),
        patch=lambda item, some: (
            "PATCH",
            _secret(item),
            {"json": {"data": some}, "headers": {"Content-Type": "application/merge-patch+json"}},
        ),
        delete=lambda item: ("DELETE", f"/v1/secret/metadata/{item.id}"),
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        options = ["-dev", "-dev-no-store-token", "-dev-root-token-id=benchmark"]
        address = f"-dev-listen-address=127.0.0.1:{self._port}"
        with running(["vault", "server", *options, address], self._port):
            time.sleep(3)  # It listens before it is unsealed.
            yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, headers={"X-Vault-Token": "benchmark"}) as link:
            for mount, version in (("kv", "1"), ("secret", "2")):
                link.delete(f"/v1/sys/mounts/{mount}")
                engine = {"type": "kv", "options": {"version": version}}
                link.post(f"/v1/sys/mounts/{mount}", json=engine).raise_for_status()
            time.sleep(1)  # A new engine upgrades itself before it takes writes.
            yield link


class Kubernetes:
    """Config maps and service accounts."""

    generated_fields = ["uid", "resourceVersion", "creationTimestamp", "time"]
    id_fields, revision_parameters = ["uid", "resourceVersion"], ["resourceVersion"]

    def __init__(self):
        self.projects = self._resource("serviceaccounts", "ServiceAccount")
        self.flags = self._resource("configmaps", "ConfigMap")

    @contextlib.contextmanager
    def started(self):
        store, self._port = free_port(), free_port()
        with tempfile.TemporaryDirectory() as folder, _etcd(store):
            key, tokens = Path(folder, "key.pem"), Path(folder, "tokens.csv")
            subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True)
            tokens.write_text("benchmark,admin,1,system:masters\n")
            command = [
                *("kube-apiserver", f"--etcd-servers=http://127.0.0.1:{store}", "--cert-dir=."),
                *(f"--secure-port={self._port}", "--bind-address=127.0.0.1"),
                *("--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
                *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
                *("--service-account-issuer=benchmark", f"--token-auth-file={tokens}"),
            ]
            with running(command, self._port), self._client() as link:
                for _ in range(120):
                    if link.get("/api/v1/namespaces/default").is_success:
                        break
                    time.sleep(0.5)
                yield

    def _client(self):
        headers = {"Authorization": "Bearer benchmark"}
        return client(
            self._port,
            "https",
            verify=False,
            headers=headers,
        )

    @contextlib.contextmanager
    def emptied(self):
        with self._client() as link:
            for name in ("serviceaccounts", "configmaps"):
                link.delete(f"/api/v1/namespaces/default/{name}").raise_for_status()
            yield link

    def _resource(self, name, kind):
        def content(fields, **metadata):
            texts = {key: str(value).lower() for key, value in fields.items()}
            labels = {"labels": {"owner": texts.pop("owner")}} if "owner" in texts else {}
            if kind == "ConfigMap":
                return {"metadata": {**metadata, **labels}, **({"data": texts} if texts else {})}
            return {"metadata": {**metadata, **labels, **({"annotations": texts} if texts else {})}}

        def whole(item, **metadata):
            body = content(item.fields, name=item.id, **metadata)
            return {"json": {"apiVersion": "v1", "kind": kind, **body}}

        root = f"/api/v1/namespaces/default/{name}"
        merging = {"Content-Type": "application/merge-patch+json"}
        return Resource(
            url=lambda item: f"{root}/{item.id}",
            create=lambda item: ("POST", root, whole(item)),
            list=lambda _: root,
            revision=lambda response: response.json()["metadata"]["resourceVersion"],
            replace=lambda item, version: (
                "PUT",
                f"{root}/{item.id}",
                whole(item, resourceVersion=version),
            ),
            patch=lambda item, some: (
                "PATCH",
                f"{root}/{item.id}",
                {"json": content(some), "headers": merging},
            ),
            filter=lambda _, owner: f"{root}?labelSelector=owner%3D{owner}",
        )


class Nomad:
    """Namespaces, and variables under one prefix."""

    generated_fields = ["CreateIndex", "ModifyIndex", "CreateTime", "ModifyTime", "Hash"]
    id_fields, revision_parameters = ["ModifyIndex"], ["cas"]
    projects = Resource(
        url=lambda item: f"/v1/namespace/{item.id}",
        create=lambda item: _namespace(item),
        list=lambda _: "/v1/namespaces",
        replace=lambda item, _: _namespace(item),
    )
    flags = Resource(
        url=lambda item: f"/v1/var/flags/{item.id}",
        create=lambda item: _variable(item, 0),
        list=lambda _: "/v1/vars",
        revision=lambda response: response.json()["ModifyIndex"],
        replace=lambda item, index: _variable(item, index),
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with tempfile.TemporaryDirectory() as folder:
            settings = Path(folder, "nomad.json")
            ports = {"http": self._port, "rpc": free_port(), "serf": free_port()}
            server = {"enabled": True, "bootstrap_expect": 1}
            addresses = dict.fromkeys(ports, "127.0.0.1")
            quiet = {"server_auto_join": False, "client_auto_join": False, "auto_advertise": False}
            settings.write_text(
                json.dumps(
                    {
                        "data_dir": folder,
                        "bind_addr": "127.0.0.1",
                        "advertise": addresses,
                        "ports": ports,
                        "server": server,
                        "consul": quiet,
                        "disable_update_check": True,
                    }
                )
            )
            with running(["nomad", "agent", f"-config={settings}"], self._port):
                time.sleep(5)  # It listens before it has elected itself.
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port) as link:
            for variable in link.get("/v1/vars").json():
                link.delete(f"/v1/var/{variable['Path']}")
            for namespace in link.get("/v1/namespaces").json():
                link.delete(f"/v1/namespace/{namespace['Name']}")
            yield link


def _namespace(item):
    return "POST", f"/v1/namespace/{item.id}", {"json": {"Name": item.id, "Meta": item.fields}}


def _variable(item, index):
    texts = {name: str(value) for name, value in item.fields.items()}
    return "PUT", f"/v1/var/flags/{item.id}?cas={index}", {"json": {"Items": texts}}


def _uuid(random):
    return str(uuid.UUID(bytes=random.randbytes(16), version=4))


class Meilisearch:
    """Its API keys, which are the one kind that it writes at once and not in a task."""

    generated_fields = ["uid", "key", "createdAt", "updatedAt"]
    id_fields = ["uid"]
    projects = Resource(
        url=lambda item: f"/keys/{item.id}",
        create=lambda item: (
            "POST",
            "/keys",
            {
                "json": {
                    "name": item.name,
                    "actions": ["search"],
                    "indexes": ["*"],
                    "expiresAt": None,
                }
            },
        ),
        list=lambda _: "/keys",
        id=lambda response: response.json()["uid"],
        missing_id=_uuid,
        patch=lambda item, some: (
            "PATCH",
            f"/keys/{item.id}",
            {"json": {"description": str(some)}},
        ),
        page=lambda _, page: f"/keys?limit=1&offset={page - 1}",
    )
    flags = projects

    @contextlib.contextmanager
    def started(self):
        self._port, self._key = free_port(), uuid.uuid4().hex
        options = [f"--http-addr=127.0.0.1:{self._port}", f"--master-key={self._key}"]
        with running(["meilisearch", "--no-analytics", *options], self._port):
            yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, headers={"Authorization": f"Bearer {self._key}"}) as link:
            for row in link.get("/keys").json()["results"]:
                link.delete(f"/keys/{row['uid']}")
            yield link
