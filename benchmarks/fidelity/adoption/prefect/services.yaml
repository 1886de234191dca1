services:
  prefect:
    url: ${PREFECT_URL}
    resources:
      pools: {path: "/work_pools/{name}", collection: /work_pools/, list: POST /work_pools/filter}
      variables:
        path: /variables/{id}
        collection: /variables/
        list: POST /variables/filter
        key: name
        example: {value: billing}
