services:
  parse:
    url: ${PARSE_URL}
    headers: {X-Parse-Application-Id: shop, X-Parse-Master-Key: "${PARSE_MASTER_KEY}"}
    resources:
      configs: {path: "/classes/Config/{objectId}", key: name, example: {timeout: 1}}
      routes:
        path: /classes/Route/{objectId}
        key: name
        references: {config.objectId: {kind: configs}}
