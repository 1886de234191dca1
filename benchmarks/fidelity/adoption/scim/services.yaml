services:
  scim:
    url: ${SCIM_URL}
    resources:
      users:
        path: /Users/{id}
        key: userName
        example: {schemas: ["urn:ietf:params:scim:schemas:core:2.0:User"]}
      groups:
        path: /Groups/{id}
        key: displayName
        example: {schemas: ["urn:ietf:params:scim:schemas:core:2.0:Group"]}
