"""Objects for the tests of the Kubernetes preset, with and without a server."""

CONFIGMAPS = "/api/v1/namespaces/default/configmaps"
SECRETS = "/api/v1/namespaces/default/secrets"
WIDGETS = "/apis/example.com/v1/namespaces/default/widgets"
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
DEPLOYMENT = {
    "spec": {
        "selector": {"matchLabels": {"app": "web"}},
        "template": {
            "metadata": {"labels": {"app": "web"}},
            "spec": {"containers": [{"name": "web", "image": "web:1"}]},
        },
    }
}


def named(name, **metadata):
    return {"metadata": {"name": name, **metadata}}


def widget(name, spec):
    return {"apiVersion": "example.com/v1", "kind": "Widget", **named(name), "spec": spec}


def definition(kind, schema, scope="Namespaced", **version):
    plural = f"{kind.lower()}s"
    version |= {"name": "v1", "served": True, "storage": True}
    spec = {
        "group": "example.com",
        "scope": scope,
        "names": {"plural": plural, "kind": kind},
        "versions": [{**version, "schema": {"openAPIV3Schema": schema}}],
    }
    return {**named(f"{plural}.example.com"), "spec": spec}


_WIDGET_SPEC = {
    "type": "object",
    "required": ["size"],
    "properties": {
        "size": {"type": "integer", "minimum": 1, "maximum": 9},
        "mode": {"type": "string", "enum": ["a", "b"], "default": "a"},
        "name": {"type": "string", "pattern": "^a+$"},
        "hosts": {"type": "array", "items": {"type": "string"}},
        "limits": {"type": "object", "additionalProperties": {"type": "string"}},
        "free": ANYTHING,
    },
}
WIDGETS_DEFINITION = definition(
    "Widget",
    {"type": "object", "properties": {"spec": _WIDGET_SPEC, "status": ANYTHING}},
    subresources={"status": {}},
)
GADGETS_DEFINITION = definition("Gadget", ANYTHING, scope="Cluster")
