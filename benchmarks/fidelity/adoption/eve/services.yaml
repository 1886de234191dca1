services:
  eve:
    url: ${EVE_URL}
    resources:
      configs:
        path: /configs/{_id}
        key: name
        example: {timeout: 1}
        revision: _etag
        routes:
          PATCH item if-match={revision}: {}
          DELETE item if-match={revision}: {}
      routes:
        path: /routes/{_id}
        key: name
        references: {config: {kind: configs}}
        revision: _etag
        routes:
          PATCH item if-match={revision}: {}
          DELETE item if-match={revision}: {}
