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
      generated: {last_modified: {style: time, when: write, like: 1798283882724}}  # seen 17
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, timeout: {}}
      familiar: {id: string, timeout: {type: integer, min: 1, max: 600}}  # id seen 17, timeout seen 3
      listing: {order: -last_modified}  # guessed
      routes:
        GET item: {ok: ok, missing: missing}  # ok seen 10, missing seen 11
        GET collection: {ok: list, empty: list, more: list, later: list}  # ok seen 3, empty seen 5, more guessed, later guessed
        PUT item: {created: created}  # seen 6
        PATCH item: {write: [merge, merge_inner, deep_merge], ok: ok, missing: missing}  # write guessed, ok seen 1, missing guessed
        DELETE item: {ok: deleted}  # seen 6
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb50f28 1c0d315297 06f091a56b 39be4d905e 12d0fd905e a5b6b66450 9639be8fc1 b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: 5bf9df87
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283883007"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283883042"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283883042}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283883042"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283883042}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283883042"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283883042}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283883042"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283883042}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798283883319"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798283883319}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283883319"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798283883319}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283883425"'}
      reply: {data: {id: billing, last_modified: 1798283883425, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: ee73218a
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
      reply_headers: {etag: '"1798283882872"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283882872}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283882872"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283882872}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283883007"'}
      reply: {data: {id: billing, last_modified: 1798283883007, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 36d47504
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283882336"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283882336"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-5b643a7a
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-5b643a7a, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283882336"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-135be9b8
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283882724"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-135be9b8, last_modified: 1798283882724}
    - request: GET /collections/configs/records/replayeval-135be9b8
      status: 200
      reply_headers: {etag: '"1798283882724"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-135be9b8, last_modified: 1798283882724}
    - request: GET /collections/configs/records/replayeval-135be9b8
      status: 200
      reply_headers: {etag: '"1798283882724"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-135be9b8, last_modified: 1798283882724}
    - request: DELETE /collections/configs/records/replayeval-135be9b8
      status: 200
      reply_headers: {etag: '"1798283882761"'}
      reply: {data: {id: replayeval-135be9b8, last_modified: 1798283882761, deleted: true}}
    - request: GET /collections/configs/records/replayeval-135be9b8
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-135be9b8, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283882761"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-864e832c
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283882785"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-864e832c, last_modified: 1798283882785}
    - request: GET /collections/configs/records/replayeval-864e832c
      status: 200
      reply_headers: {etag: '"1798283882785"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-864e832c, last_modified: 1798283882785}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283882785"'}
      reply: {data: [{id: replayeval-864e832c, last_modified: 1798283882785}]}
    - request: PUT /collections/configs/records/replayeval-c8c977f2
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283882796"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-c8c977f2, last_modified: 1798283882796}
    - request: GET /collections/configs/records/replayeval-c8c977f2
      status: 200
      reply_headers: {etag: '"1798283882796"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-c8c977f2, last_modified: 1798283882796}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283882796"'}
      reply:
        data:
        - {id: replayeval-c8c977f2, last_modified: 1798283882796}
        - {id: replayeval-864e832c, last_modified: 1798283882785}
    - request: PUT /collections/configs/records/replayeval-5fb0fd28
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283882806"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-5fb0fd28, last_modified: 1798283882806}
    - request: GET /collections/configs/records/replayeval-5fb0fd28
      status: 200
      reply_headers: {etag: '"1798283882806"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-5fb0fd28, last_modified: 1798283882806}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283882806"'}
      reply:
        data:
        - {id: replayeval-5fb0fd28, last_modified: 1798283882806}
        - {id: replayeval-c8c977f2, last_modified: 1798283882796}
        - {id: replayeval-864e832c, last_modified: 1798283882785}
    - request: DELETE /collections/configs/records/replayeval-5fb0fd28
      status: 200
      reply_headers: {etag: '"1798283882815"'}
      reply: {data: {id: replayeval-5fb0fd28, last_modified: 1798283882815, deleted: true}}
    - request: GET /collections/configs/records/replayeval-5fb0fd28
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-5fb0fd28, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-c8c977f2
      status: 200
      reply_headers: {etag: '"1798283882823"'}
      reply: {data: {id: replayeval-c8c977f2, last_modified: 1798283882823, deleted: true}}
    - request: GET /collections/configs/records/replayeval-c8c977f2
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-c8c977f2, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-864e832c
      status: 200
      reply_headers: {etag: '"1798283882830"'}
      reply: {data: {id: replayeval-864e832c, last_modified: 1798283882830, deleted: true}}
    - request: GET /collections/configs/records/replayeval-864e832c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-864e832c, resource_name: record}
