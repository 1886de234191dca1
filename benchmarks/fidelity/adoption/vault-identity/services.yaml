services:
  identity:
    url: ${VAULT_URL}
    headers: {X-Vault-Token: "${VAULT_TOKEN}"}
    resources:
      entities:
        path: /entity/name/{name}
        collection: /entity/name?list=true
        envelope: data
        request_envelope: ""
        routes: {POST item: {}}
      groups:
        path: /group/name/{name}
        collection: /group/name?list=true
        envelope: data
        request_envelope: ""
        routes: {POST item: {}}
