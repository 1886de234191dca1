"""Record histories from real or simulated services. Usage: record.py FOLDER SERVICE..."""

import sys
from pathlib import Path

import applications
import dialects
import frameworks
import histories
import later_dialects
import platforms
import products
import programs

SERVICES = {
    "tastypie": frameworks.Tastypie,
    "eve": frameworks.Eve,
    "restless": frameworks.Restless,
    "fastapi": frameworks.FastApi,
    "feathers": frameworks.Feathers,
    "pouchdb": frameworks.PouchDb,
    "etcd2": programs.EtcdV2,
    "vault": programs.Vault,
    "kubernetes": programs.Kubernetes,
    "nomad": programs.Nomad,
    "meilisearch": programs.Meilisearch,
    "gitea": products.Gitea,
    "prefect": products.Prefect,
    "syncthing": products.Syncthing,
    "rabbitmq": products.RabbitMq,
    "airflow": products.Airflow,
    "powerdns": products.PowerDns,
    "directus": applications.Directus,
    "phoenix": applications.Phoenix,
    "superset": applications.Superset,
    "ironic": platforms.Ironic,
    "plone": platforms.Plone,
    "tiled": platforms.Tiled,
    **dialects.DIALECTS,
    **later_dialects.DIALECTS,
}

if __name__ == "__main__":
    if len(sys.argv) < 3 or not SERVICES.keys() >= set(sys.argv[2:]):
        sys.exit(f"{__doc__}\nServices: {', '.join(SERVICES)}")
    for name in sys.argv[2:]:
        service = SERVICES[name]()
        with service.started():
            histories.record(service, Path(sys.argv[1], name))
        print(f"recorded {name}")
