services:
  phoenix:
    url: ${PHOENIX_URL}
    envelope: data
    request_envelope: ""
    resources:
      configs:
        path: /v1/annotation_configs/{id}
        key: name
        example: {type: CONTINUOUS, optimization_direction: MINIMIZE, lower_bound: 0}
      projects: {path: "/v1/projects/{id}", key: name}
