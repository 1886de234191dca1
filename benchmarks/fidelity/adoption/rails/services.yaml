services:
  rails:
    url: ${RAILS_URL}
    headers: {Accept: application/json}
    resources:
      configs: {path: "/configs/{id}", key: name, request_envelope: config, example: {timeout: 1}}
      routes:
        path: /routes/{id}
        key: name
        request_envelope: route
        references: {config_id: {kind: configs}}
