services:
  rabbit:
    url: ${RABBIT_URL}
    headers: {Authorization: "${RABBIT_AUTH}"}
    resources:
      policies:
        path: /policies/shop/{name}
        create: PUT
        example: {pattern: ^orders, definition: {message-ttl: 10}}
      limits:
        path: /operator-policies/shop/{name}
        create: PUT
        example: {pattern: billing, definition: {max-length: 100}}
