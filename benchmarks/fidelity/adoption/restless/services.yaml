services:
  shop:
    url: ${API_URL}
    headers: {Accept: application/vnd.api+json, Content-Type: application/vnd.api+json}
    envelope: data
    resources:
      projects:
        path: /projects/{id}
        key: attributes.name
        example: {type: projects, attributes: {owner: ops}}
      flags:
        path: /flags/{id}
        key: attributes.name
        example: {type: flags, attributes: {owner: ops}}
