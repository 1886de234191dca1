services:
  glance:
    url: ${GLANCE_URL}
    resources:
      namespaces:
        path: /namespaces/{namespace}
        computed: {objects: "{{children.objects.items|or_omit}}"}
      objects: {path: "/namespaces/{namespace}/objects/{name}"}
