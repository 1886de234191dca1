services:
  ironic:
    url: ${IRONIC_URL}
    headers: {X-OpenStack-Ironic-API-Version: "1.96"}
    resources:
      nodes:
        path: /v1/nodes/{id}
        id: uuid
        key: name
        example: {driver: fake-hardware}
        routes: {PATCH item: {write: json_patch}}
      portgroups:
        path: /v1/portgroups/{id}
        id: uuid
        key: name
        references: {node_uuid: {kind: nodes}}
        routes: {PATCH item: {write: json_patch}}
