"""Eve on MongoDB. Usage: eve_app.py PORT MONGO_PORT"""

import sys

from eve import Eve

TEXT = {"type": "string", "required": True}
PROJECT = {"type": "objectid", "required": True, "data_relation": {"resource": "projects"}}
DOMAIN = {
    "projects": {
        "schema": {
            "name": {**TEXT, "unique": True},
            "owner": TEXT,
            "tier": {"type": "string", "default": "free"},
        }
    },
    "flags": {
        "schema": {
            "name": TEXT,
            "owner": TEXT,
            "project": PROJECT,
            "enabled": {"type": "boolean", "default": False},
            "rollout": {"type": "integer"},
        }
    },
}
settings = {
    "DOMAIN": DOMAIN,
    "MONGO_URI": f"mongodb://127.0.0.1:{sys.argv[2]}/db{sys.argv[1]}",
    "RESOURCE_METHODS": ["GET", "POST"],
    "ITEM_METHODS": ["GET", "PATCH", "PUT", "DELETE"],
}
Eve(settings=settings).run(port=int(sys.argv[1]))
