services:
  nomad:
    url: ${NOMAD_URL}
    resources:
      namespaces: {path: "/namespace/{name}", collection: /namespaces, id: Name}
      variables:
        path: /var/{path}
        collection: /vars
        id: Path
        example: {Items: {config: billing}}
