services:
  directus:
    url: ${DIRECTUS_URL}
    headers: {Authorization: "${DIRECTUS_AUTH}"}
    envelope: data
    request_envelope: ""
    resources:
      configs: {path: "/items/configs/{id}", key: name, example: {timeout: 1}}
      routes: {path: "/items/routes/{id}", key: name, references: {config: {kind: configs}}}
