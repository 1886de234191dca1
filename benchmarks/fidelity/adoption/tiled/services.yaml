services:
  tiled:
    url: ${TILED_URL}
    headers: {Authorization: "${TILED_AUTH}"}
    envelope: data.attributes
    request_envelope: ""
    resources:
      configs:
        path: /api/v1/metadata/configs/{id}
        collection: /api/v1/search/configs
        example: {structure_family: container}
        routes: {POST /api/v1/metadata/configs: {created: 200}}
      routes:
        path: /api/v1/metadata/routes/{id}
        collection: /api/v1/search/routes
        example: {structure_family: container}
        routes: {POST /api/v1/metadata/routes: {created: 200}}
