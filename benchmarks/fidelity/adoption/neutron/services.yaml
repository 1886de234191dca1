services:
  neutron:
    url: ${NEUTRON_URL}
    resources:
      networks:
        path: /v2.0/networks/{id}
        key: name
        envelope: network
        example: {project_id: shop}
      ports:
        path: /v2.0/ports/{id}
        key: name
        envelope: port
        example: {project_id: shop}
        references: {network_id: {kind: networks}}
