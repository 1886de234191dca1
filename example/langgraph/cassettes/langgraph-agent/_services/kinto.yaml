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
      generated: {last_modified: {style: time, when: write, like: 1798283871636}}  # seen 17
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, timeout: {}}
      familiar: {id: string, timeout: {type: integer, min: 1, max: 600}}  # id seen 17, timeout seen 6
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb70180 1c0d315297 06f091a56b 39be4d905e 12d0fd905e a5b6b66450 9639be8fc1 b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case create-and-configure:
    from: suite
    checksum: 1b6d4653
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
      reply_headers: {etag: '"1798283871746"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283871746}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283871746"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283871746}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283871746"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283871746}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283871746"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283871746}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798283871815"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798283871815}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283871815"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798283871815}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283871937"'}
      reply: {data: {id: billing, last_modified: 1798283871937, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case delete-waits-for-approval:
    from: suite
    checksum: 49a4115b
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283871937"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30}}
      status: 201
      reply_headers: {etag: '"1798283871979"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, id: billing, last_modified: 1798283871979}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283871979"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, id: billing, last_modified: 1798283871979}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283872011"'}
      reply: {data: {id: billing, last_modified: 1798283872011, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 28744a3f
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283871116"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283871116"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-644cd3a6
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-644cd3a6, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283871116"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-426bc7b4
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283871636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-426bc7b4, last_modified: 1798283871636}
    - request: GET /collections/configs/records/replayeval-426bc7b4
      status: 200
      reply_headers: {etag: '"1798283871636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-426bc7b4, last_modified: 1798283871636}
    - request: GET /collections/configs/records/replayeval-426bc7b4
      status: 200
      reply_headers: {etag: '"1798283871636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-426bc7b4, last_modified: 1798283871636}
    - request: DELETE /collections/configs/records/replayeval-426bc7b4
      status: 200
      reply_headers: {etag: '"1798283871657"'}
      reply: {data: {id: replayeval-426bc7b4, last_modified: 1798283871657, deleted: true}}
    - request: GET /collections/configs/records/replayeval-426bc7b4
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-426bc7b4, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283871657"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-9daff195
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283871672"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9daff195, last_modified: 1798283871672}
    - request: GET /collections/configs/records/replayeval-9daff195
      status: 200
      reply_headers: {etag: '"1798283871672"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9daff195, last_modified: 1798283871672}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283871672"'}
      reply: {data: [{id: replayeval-9daff195, last_modified: 1798283871672}]}
    - request: PUT /collections/configs/records/replayeval-ba5dd61a
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283871685"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-ba5dd61a, last_modified: 1798283871685}
    - request: GET /collections/configs/records/replayeval-ba5dd61a
      status: 200
      reply_headers: {etag: '"1798283871685"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-ba5dd61a, last_modified: 1798283871685}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283871685"'}
      reply:
        data:
        - {id: replayeval-ba5dd61a, last_modified: 1798283871685}
        - {id: replayeval-9daff195, last_modified: 1798283871672}
    - request: PUT /collections/configs/records/replayeval-87e516b9
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283871699"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-87e516b9, last_modified: 1798283871699}
    - request: GET /collections/configs/records/replayeval-87e516b9
      status: 200
      reply_headers: {etag: '"1798283871699"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-87e516b9, last_modified: 1798283871699}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283871699"'}
      reply:
        data:
        - {id: replayeval-87e516b9, last_modified: 1798283871699}
        - {id: replayeval-ba5dd61a, last_modified: 1798283871685}
        - {id: replayeval-9daff195, last_modified: 1798283871672}
    - request: DELETE /collections/configs/records/replayeval-87e516b9
      status: 200
      reply_headers: {etag: '"1798283871712"'}
      reply: {data: {id: replayeval-87e516b9, last_modified: 1798283871712, deleted: true}}
    - request: GET /collections/configs/records/replayeval-87e516b9
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-87e516b9, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-ba5dd61a
      status: 200
      reply_headers: {etag: '"1798283871722"'}
      reply: {data: {id: replayeval-ba5dd61a, last_modified: 1798283871722, deleted: true}}
    - request: GET /collections/configs/records/replayeval-ba5dd61a
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-ba5dd61a, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-9daff195
      status: 200
      reply_headers: {etag: '"1798283871731"'}
      reply: {data: {id: replayeval-9daff195, last_modified: 1798283871731, deleted: true}}
    - request: GET /collections/configs/records/replayeval-9daff195
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-9daff195, resource_name: record}
