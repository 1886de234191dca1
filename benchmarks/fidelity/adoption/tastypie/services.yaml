services:
  shop:
    url: ${API_URL}
    resources:
      projects: {path: "/project/{id}/", key: name, example: {owner: ops}}
      flags:
        path: /flag/{id}/
        key: name
        example: {owner: ops, project: /api/v1/project/1/}
