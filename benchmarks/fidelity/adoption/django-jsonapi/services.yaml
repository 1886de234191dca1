services:
  shop:
    url: ${JSONAPI_URL}
    headers: {Accept: application/vnd.api+json, Content-Type: application/vnd.api+json}
    envelope: data
    resources:
      configs:
        path: /configs/{id}/
        key: attributes.name
        example: {type: Config, attributes: {timeout: 1}}
      routes:
        path: /routes/{id}/
        key: attributes.name
        example: {type: Route, relationships: {config: {data: {type: Config}}}}
        references: {relationships.config.data.id: {kind: configs}}
