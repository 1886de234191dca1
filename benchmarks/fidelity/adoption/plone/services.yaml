services:
  plone:
    url: ${PLONE_URL}
    headers: {Accept: application/json, Authorization: "${PLONE_AUTH}"}
    resources:
      configs:
        path: /Plone/configs/{id}
        example: {"@type": Collection, title: Config, query: []}
      routes:
        path: /Plone/routes/{id}
        example: {"@type": Document, title: Route}
