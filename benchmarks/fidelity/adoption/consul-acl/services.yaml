services:
  acl:
    url: ${CONSUL_URL}
    headers: {X-Consul-Token: "${CONSUL_TOKEN}"}
    resources:
      policies:
        path: /policy/{id}
        collection: /policies
        id: ID
        key: Name
        routes: {PUT /policy: {created: 200}}
      roles:
        path: /role/{id}
        collection: /roles
        id: ID
        key: Name
        routes: {PUT /role: {created: 200}}
