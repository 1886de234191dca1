services:
  node-red:
    url: ${NODE_RED_URL}
    resources:
      flows:
        path: /flow/{id}
        collection: /flows
        key: label
        example: {nodes: []}
        routes: {POST /flow: {created: 200}}
