format: 1
# Declarations go here, as `resources: {NAME: {SETTING: VALUE}}`. They beat what was learned.

# Written by replayeval. Correct `learned` as you like: your changes will move up.
learned:
  assume: nothing
  resources:
    configs:
      path: /collections/configs/records/{name}
      id: id
      id_pattern: '[A-Za-z0-9][A-Za-z0-9_-]*'
      create: PUT
      envelope: data
      generated: {last_modified: {style: time, when: write, like: 1798200322115}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, timeout: {}}
      listing: {order: [-$created, -last_modified]}
      routes:
        GET item: {ok: ok, missing: missing}
        GET collection: {ok: list, empty: list, more: list, later: list}
        PUT item: {created: created}
        PATCH item: {write: [merge, merge_inner, deep_merge], ok: ok, missing: missing}
        DELETE item: {ok: deleted}
      replies:
        ok:
          status: 200
          headers: {etag: '"{{item.last_modified}}"'}
          body:
            permissions:
              write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
            data: '{{item}}'
        missing:
          status: 404
          body: {code: 404, errno: 110, error: Not Found, details: {id: '{{id}}', resource_name: record}}
        list: {status: 200, body: {data: '{{items}}'}}
        created:
          status: 201
          headers: {etag: '"{{item.last_modified}}"'}
          body:
            permissions:
              write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']
            data: '{{item}}'
        deleted:
          status: 200
          headers: {etag: '{{etag}}'}
          body: {data: {id: '{{id}}', last_modified: '{{fresh.last_modified}}', deleted: true}}
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1ebdf797 1c0d315297 06f091a56b 39be4d905e 12d0fd905e b4c4e9538a a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: 528dc64a
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200322734"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200322734}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200322734"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200322734}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200322734"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200322734}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200322734"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200322734}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798200323295"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798200323295}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200323295"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798200323295}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200323684"'}
      reply: {data: {id: billing, last_modified: 1798200323684, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: 7ad12fd0
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200322325"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200322325}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200322325"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200322325}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200322533"'}
      reply: {data: {id: billing, last_modified: 1798200322533, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: d9cb02da
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200321531"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200321531"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-7f16ede8
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-7f16ede8, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-1dd8afe5
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200322115"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-1dd8afe5, last_modified: 1798200322115}
    - request: GET /collections/configs/records/replayeval-1dd8afe5
      status: 200
      reply_headers: {etag: '"1798200322115"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-1dd8afe5, last_modified: 1798200322115}
    - request: GET /collections/configs/records/replayeval-1dd8afe5
      status: 200
      reply_headers: {etag: '"1798200322115"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-1dd8afe5, last_modified: 1798200322115}
    - request: DELETE /collections/configs/records/replayeval-1dd8afe5
      status: 200
      reply_headers: {etag: '"1798200322156"'}
      reply: {data: {id: replayeval-1dd8afe5, last_modified: 1798200322156, deleted: true}}
    - request: GET /collections/configs/records/replayeval-1dd8afe5
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-1dd8afe5, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-90a2b33a
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200322187"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-90a2b33a, last_modified: 1798200322187}
    - request: GET /collections/configs/records/replayeval-90a2b33a
      status: 200
      reply_headers: {etag: '"1798200322187"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-90a2b33a, last_modified: 1798200322187}
    - request: PUT /collections/configs/records/replayeval-b0a378a2
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200322219"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b0a378a2, last_modified: 1798200322219}
    - request: GET /collections/configs/records/replayeval-b0a378a2
      status: 200
      reply_headers: {etag: '"1798200322219"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b0a378a2, last_modified: 1798200322219}
    - request: PUT /collections/configs/records/replayeval-8b418fbc
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200322246"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-8b418fbc, last_modified: 1798200322246}
    - request: GET /collections/configs/records/replayeval-8b418fbc
      status: 200
      reply_headers: {etag: '"1798200322246"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-8b418fbc, last_modified: 1798200322246}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200322246"'}
      reply:
        data:
        - {id: replayeval-8b418fbc, last_modified: 1798200322246}
        - {id: replayeval-b0a378a2, last_modified: 1798200322219}
        - {id: replayeval-90a2b33a, last_modified: 1798200322187}
    - request: DELETE /collections/configs/records/replayeval-8b418fbc
      status: 200
      reply_headers: {etag: '"1798200322280"'}
      reply: {data: {id: replayeval-8b418fbc, last_modified: 1798200322280, deleted: true}}
    - request: GET /collections/configs/records/replayeval-8b418fbc
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-8b418fbc, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-b0a378a2
      status: 200
      reply_headers: {etag: '"1798200322292"'}
      reply: {data: {id: replayeval-b0a378a2, last_modified: 1798200322292, deleted: true}}
    - request: GET /collections/configs/records/replayeval-b0a378a2
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-b0a378a2, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-90a2b33a
      status: 200
      reply_headers: {etag: '"1798200322306"'}
      reply: {data: {id: replayeval-90a2b33a, last_modified: 1798200322306, deleted: true}}
    - request: GET /collections/configs/records/replayeval-90a2b33a
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-90a2b33a, resource_name: record}
