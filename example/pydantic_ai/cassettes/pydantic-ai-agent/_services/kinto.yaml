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
      generated: {last_modified: {style: time, when: write, like: 1798200524212}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb7f549 1c0d315297 06f091a56b 39be4d905e 12d0fd905e b4c4e9538a a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: deecdc78
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200526166"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200526166}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200526166"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200526166}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200526166"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200526166}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200526166"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200526166}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798200526481"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798200526481}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200526481"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798200526481}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200527141"'}
      reply: {data: {id: billing, last_modified: 1798200527141, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: 80b6682d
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
      reply_headers: {etag: '"1798200524569"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200524569}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200524569"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200524569}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200525413"'}
      reply: {data: {id: billing, last_modified: 1798200525413, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 63486ae6
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200523101"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200523101"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-85f0299c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-85f0299c, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-3ee417f7
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200524212"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3ee417f7, last_modified: 1798200524212}
    - request: GET /collections/configs/records/replayeval-3ee417f7
      status: 200
      reply_headers: {etag: '"1798200524212"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3ee417f7, last_modified: 1798200524212}
    - request: GET /collections/configs/records/replayeval-3ee417f7
      status: 200
      reply_headers: {etag: '"1798200524212"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3ee417f7, last_modified: 1798200524212}
    - request: DELETE /collections/configs/records/replayeval-3ee417f7
      status: 200
      reply_headers: {etag: '"1798200524255"'}
      reply: {data: {id: replayeval-3ee417f7, last_modified: 1798200524255, deleted: true}}
    - request: GET /collections/configs/records/replayeval-3ee417f7
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-3ee417f7, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-873a17d6
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200524285"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-873a17d6, last_modified: 1798200524285}
    - request: GET /collections/configs/records/replayeval-873a17d6
      status: 200
      reply_headers: {etag: '"1798200524285"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-873a17d6, last_modified: 1798200524285}
    - request: PUT /collections/configs/records/replayeval-b2d9bd8f
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200524314"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b2d9bd8f, last_modified: 1798200524314}
    - request: GET /collections/configs/records/replayeval-b2d9bd8f
      status: 200
      reply_headers: {etag: '"1798200524314"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b2d9bd8f, last_modified: 1798200524314}
    - request: PUT /collections/configs/records/replayeval-854ad197
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200524359"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-854ad197, last_modified: 1798200524359}
    - request: GET /collections/configs/records/replayeval-854ad197
      status: 200
      reply_headers: {etag: '"1798200524359"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-854ad197, last_modified: 1798200524359}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200524359"'}
      reply:
        data:
        - {id: replayeval-854ad197, last_modified: 1798200524359}
        - {id: replayeval-b2d9bd8f, last_modified: 1798200524314}
        - {id: replayeval-873a17d6, last_modified: 1798200524285}
    - request: DELETE /collections/configs/records/replayeval-854ad197
      status: 200
      reply_headers: {etag: '"1798200524413"'}
      reply: {data: {id: replayeval-854ad197, last_modified: 1798200524413, deleted: true}}
    - request: GET /collections/configs/records/replayeval-854ad197
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-854ad197, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-b2d9bd8f
      status: 200
      reply_headers: {etag: '"1798200524456"'}
      reply: {data: {id: replayeval-b2d9bd8f, last_modified: 1798200524456, deleted: true}}
    - request: GET /collections/configs/records/replayeval-b2d9bd8f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-b2d9bd8f, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-873a17d6
      status: 200
      reply_headers: {etag: '"1798200524505"'}
      reply: {data: {id: replayeval-873a17d6, last_modified: 1798200524505, deleted: true}}
    - request: GET /collections/configs/records/replayeval-873a17d6
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-873a17d6, resource_name: record}
