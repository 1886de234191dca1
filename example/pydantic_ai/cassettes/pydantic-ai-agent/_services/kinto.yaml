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
      generated: {last_modified: {style: time, when: write, like: 1798283892540}}  # seen 17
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb1621a 1c0d315297 06f091a56b 39be4d905e 12d0fd905e a5b6b66450 9639be8fc1 b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: 3779dd30
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283892971"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283893003"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283893003}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283893003"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283893003}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283893003"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283893003}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283893003"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283893003}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798283893067"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798283893067}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283893067"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798283893067}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283893105"'}
      reply: {data: {id: billing, last_modified: 1798283893105, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: dd183076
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
      reply_headers: {etag: '"1798283892655"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283892655}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283892655"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283892655}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283892971"'}
      reply: {data: {id: billing, last_modified: 1798283892971, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 2df01142
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283892313"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283892313"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-08854348
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-08854348, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283892313"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-bf3b2d0d
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283892540"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-bf3b2d0d, last_modified: 1798283892540}
    - request: GET /collections/configs/records/replayeval-bf3b2d0d
      status: 200
      reply_headers: {etag: '"1798283892540"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-bf3b2d0d, last_modified: 1798283892540}
    - request: GET /collections/configs/records/replayeval-bf3b2d0d
      status: 200
      reply_headers: {etag: '"1798283892540"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-bf3b2d0d, last_modified: 1798283892540}
    - request: DELETE /collections/configs/records/replayeval-bf3b2d0d
      status: 200
      reply_headers: {etag: '"1798283892554"'}
      reply: {data: {id: replayeval-bf3b2d0d, last_modified: 1798283892554, deleted: true}}
    - request: GET /collections/configs/records/replayeval-bf3b2d0d
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-bf3b2d0d, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283892554"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-6de1d4a9
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283892569"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6de1d4a9, last_modified: 1798283892569}
    - request: GET /collections/configs/records/replayeval-6de1d4a9
      status: 200
      reply_headers: {etag: '"1798283892569"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6de1d4a9, last_modified: 1798283892569}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283892569"'}
      reply: {data: [{id: replayeval-6de1d4a9, last_modified: 1798283892569}]}
    - request: PUT /collections/configs/records/replayeval-9dbd1f89
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283892584"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9dbd1f89, last_modified: 1798283892584}
    - request: GET /collections/configs/records/replayeval-9dbd1f89
      status: 200
      reply_headers: {etag: '"1798283892584"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9dbd1f89, last_modified: 1798283892584}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283892584"'}
      reply:
        data:
        - {id: replayeval-9dbd1f89, last_modified: 1798283892584}
        - {id: replayeval-6de1d4a9, last_modified: 1798283892569}
    - request: PUT /collections/configs/records/replayeval-5912b988
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283892597"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-5912b988, last_modified: 1798283892597}
    - request: GET /collections/configs/records/replayeval-5912b988
      status: 200
      reply_headers: {etag: '"1798283892597"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-5912b988, last_modified: 1798283892597}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283892597"'}
      reply:
        data:
        - {id: replayeval-5912b988, last_modified: 1798283892597}
        - {id: replayeval-9dbd1f89, last_modified: 1798283892584}
        - {id: replayeval-6de1d4a9, last_modified: 1798283892569}
    - request: DELETE /collections/configs/records/replayeval-5912b988
      status: 200
      reply_headers: {etag: '"1798283892612"'}
      reply: {data: {id: replayeval-5912b988, last_modified: 1798283892612, deleted: true}}
    - request: GET /collections/configs/records/replayeval-5912b988
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-5912b988, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-9dbd1f89
      status: 200
      reply_headers: {etag: '"1798283892621"'}
      reply: {data: {id: replayeval-9dbd1f89, last_modified: 1798283892621, deleted: true}}
    - request: GET /collections/configs/records/replayeval-9dbd1f89
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-9dbd1f89, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-6de1d4a9
      status: 200
      reply_headers: {etag: '"1798283892631"'}
      reply: {data: {id: replayeval-6de1d4a9, last_modified: 1798283892631, deleted: true}}
    - request: GET /collections/configs/records/replayeval-6de1d4a9
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-6de1d4a9, resource_name: record}
