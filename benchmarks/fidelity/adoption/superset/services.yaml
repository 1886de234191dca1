services:
  superset:
    url: ${SUPERSET_URL}
    headers: {Authorization: "${SUPERSET_AUTH}"}
    envelope: result
    request_envelope: ""
    resources:
      databases:
        path: /database/{id}
        collection: /database/
        key: database_name
        example: {sqlalchemy_uri: "sqlite://"}
      queries:
        path: /saved_query/{id}
        collection: /saved_query/
        key: label
        example: {sql: SELECT 1}
        references: {db_id: {kind: databases}}
