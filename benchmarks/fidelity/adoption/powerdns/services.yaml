services:
  dns:
    url: ${PDNS_URL}
    headers: {X-API-Key: "${PDNS_KEY}"}
    resources:
      zones: {path: "/zones/{id}", key: name, example: {kind: Slave}}
      tsigkeys: {path: "/tsigkeys/{id}", key: name, example: {algorithm: hmac-sha256}}
