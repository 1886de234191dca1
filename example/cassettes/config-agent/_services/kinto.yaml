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
      generated: {last_modified: {style: time, when: write, like: 1798283866109}}  # seen 17
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, owner: {}, timeout: {}}
      familiar: {id: string, owner: {type: string, min: 1}, timeout: {type: integer, min: 1, max: 600}}  # id seen 17, owner seen 7, timeout seen 8
      listing: {order: -last_modified}  # guessed
      routes:
        GET item: {ok: ok, missing: missing}  # ok seen 10, missing seen 11
        GET collection: {ok: list, empty: list, more: list, later: list}  # ok seen 3, empty seen 5, more guessed, later guessed
        PUT item: {created: created}  # seen 6
        PATCH item: {write: [merge, merge_inner, deep_merge], ok: ok, missing: missing}  # write seen 1, ok seen 1, missing guessed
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
    routes:
      path: /collections/routes/records/{id}
      key: name
      id_pattern: '[A-Za-z0-9][A-Za-z0-9_-]*'
      envelope: data
      nulls: [keep, remove, ignore]
      listing: {order: [$created, -$created, $updated, -$updated, $id, -$id]}  # guessed
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eba3b0e 1c0d315297 06f091a56b 39be4d905e 8b57fd905e 12d0fd905e a5b6b66450 e0c837f6ff 9639be8fc1 b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851 0ac6696cd5 d90f04702b 6da086cefc a5766ee7cf 420701a56b 344bef3c12
evidence:
  case configure:
    from: suite
    checksum: 6597352d
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283866318"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798283866349"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283866349}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283866349"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283866349}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283866349"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283866349}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283866349"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283866349}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798283866384"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798283866384}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283866384"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798283866384}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283866405"'}
      reply: {data: {id: billing, last_modified: 1798283866405, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: a750d34c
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
      reply_headers: {etag: '"1798283866217"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283866217}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283866217"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283866217}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283866318"'}
      reply: {data: {id: billing, last_modified: 1798283866318, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 2ea3fd4a
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283865403"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283865403"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-1057c3e9
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-1057c3e9, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283865403"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-265495db
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283866109"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-265495db, last_modified: 1798283866109}
    - request: GET /collections/configs/records/replayeval-265495db
      status: 200
      reply_headers: {etag: '"1798283866109"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-265495db, last_modified: 1798283866109}
    - request: GET /collections/configs/records/replayeval-265495db
      status: 200
      reply_headers: {etag: '"1798283866109"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-265495db, last_modified: 1798283866109}
    - request: DELETE /collections/configs/records/replayeval-265495db
      status: 200
      reply_headers: {etag: '"1798283866122"'}
      reply: {data: {id: replayeval-265495db, last_modified: 1798283866122, deleted: true}}
    - request: GET /collections/configs/records/replayeval-265495db
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-265495db, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283866122"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-abc650e4
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283866136"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-abc650e4, last_modified: 1798283866136}
    - request: GET /collections/configs/records/replayeval-abc650e4
      status: 200
      reply_headers: {etag: '"1798283866136"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-abc650e4, last_modified: 1798283866136}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283866136"'}
      reply: {data: [{id: replayeval-abc650e4, last_modified: 1798283866136}]}
    - request: PUT /collections/configs/records/replayeval-fe4818d9
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283866151"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-fe4818d9, last_modified: 1798283866151}
    - request: GET /collections/configs/records/replayeval-fe4818d9
      status: 200
      reply_headers: {etag: '"1798283866151"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-fe4818d9, last_modified: 1798283866151}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283866151"'}
      reply:
        data:
        - {id: replayeval-fe4818d9, last_modified: 1798283866151}
        - {id: replayeval-abc650e4, last_modified: 1798283866136}
    - request: PUT /collections/configs/records/replayeval-2601885f
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283866164"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-2601885f, last_modified: 1798283866164}
    - request: GET /collections/configs/records/replayeval-2601885f
      status: 200
      reply_headers: {etag: '"1798283866164"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-2601885f, last_modified: 1798283866164}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283866164"'}
      reply:
        data:
        - {id: replayeval-2601885f, last_modified: 1798283866164}
        - {id: replayeval-fe4818d9, last_modified: 1798283866151}
        - {id: replayeval-abc650e4, last_modified: 1798283866136}
    - request: DELETE /collections/configs/records/replayeval-2601885f
      status: 200
      reply_headers: {etag: '"1798283866177"'}
      reply: {data: {id: replayeval-2601885f, last_modified: 1798283866177, deleted: true}}
    - request: GET /collections/configs/records/replayeval-2601885f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-2601885f, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-fe4818d9
      status: 200
      reply_headers: {etag: '"1798283866187"'}
      reply: {data: {id: replayeval-fe4818d9, last_modified: 1798283866187, deleted: true}}
    - request: GET /collections/configs/records/replayeval-fe4818d9
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-fe4818d9, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-abc650e4
      status: 200
      reply_headers: {etag: '"1798283866198"'}
      reply: {data: {id: replayeval-abc650e4, last_modified: 1798283866198, deleted: true}}
    - request: GET /collections/configs/records/replayeval-abc650e4
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-abc650e4, resource_name: record}
