services:
  wiremock:
    url: ${WIREMOCK_URL}
    resources:
      mappings:
        path: /mappings/{id}
        key: name
        example: {request: {method: GET, url: /example}, response: {status: 200}}
