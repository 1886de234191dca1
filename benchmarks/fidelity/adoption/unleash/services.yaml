services:
  unleash:
    url: ${UNLEASH_URL}
    headers: {Authorization: "${UNLEASH_TOKEN}"}
    resources:
      context: {path: "/context/{name}"}
      segments: {path: "/segments/{id}", key: name, example: {constraints: []}}
