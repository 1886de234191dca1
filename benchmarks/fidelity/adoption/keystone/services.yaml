services:
  keystone:
    url: ${KEYSTONE_URL}
    headers: {X-Auth-Token: "${KEYSTONE_TOKEN}"}
    resources:
      projects: {path: "/projects/{id}", key: name, envelope: project, example: {domain_id: default}}
      groups: {path: "/groups/{id}", key: name, envelope: group, example: {domain_id: default}}
