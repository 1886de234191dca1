services:
  airflow:
    url: ${AIRFLOW_URL}
    headers: {Authorization: "${AIRFLOW_AUTH}"}
    resources:
      pools: {path: "/pools/{name}", example: {slots: 1}}
      variables: {path: "/variables/{key}", example: {value: billing}}
