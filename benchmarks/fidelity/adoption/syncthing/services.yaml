services:
  sync:
    url: ${SYNCTHING_URL}
    headers: {X-API-Key: "${SYNCTHING_KEY}"}
    resources:
      folders: {path: "/folders/{id}", example: {path: ~/shared}}
