"""The `kubernetes` preset: objects of any kind on an API server.

An address is a plural, a namespace if the kind has one, and a name: `configmaps/default/billing`
or `namespaces/staging`. A document is the whole object, as the server shows it.

Start at `adapter.py`, which hands each of an adapter's jobs to a module:

    what a request means        target.py, meaning.py
    the real cluster            cluster.py
    the mock                    api_server.py, which keeps objects in store.py and asks rules.py
    what `verify` sends         exercise.py

The mock follows kube-apiserver 1.34 with no controllers or admission webhooks.
"""

from replayeval.presets.kubernetes.adapter import Kubernetes

__all__ = ["Kubernetes"]
