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
      generated: {last_modified: {style: time, when: write, like: 1798279143550}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, timeout: {}}
      familiar: {id: string, timeout: {type: integer, min: 1, max: 600}}
      listing: {order: -last_modified}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb9912a 1c0d315297 06f091a56b 39be4d905e 12d0fd905e a5b6b66450 9639be8fc1 b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case create-and-configure:
    from: suite
    checksum: 3a0cdef0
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
      reply_headers: {etag: '"1798279143654"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798279143654}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279143654"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798279143654}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279143654"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798279143654}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279143654"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798279143654}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798279143740"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798279143740}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279143740"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798279143740}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279143886"'}
      reply: {data: {id: billing, last_modified: 1798279143886, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case delete-waits-for-approval:
    from: suite
    checksum: 39859ff4
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30}}
      status: 201
      reply_headers: {etag: '"1798279143925"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, id: billing, last_modified: 1798279143925}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279143925"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, id: billing, last_modified: 1798279143925}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279143970"'}
      reply: {data: {id: billing, last_modified: 1798279143970, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 73bd5fcf
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798279143055"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798279143055"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-59e22b29
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-59e22b29, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-dc925eb8
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279143550"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-dc925eb8, last_modified: 1798279143550}
    - request: GET /collections/configs/records/replayeval-dc925eb8
      status: 200
      reply_headers: {etag: '"1798279143550"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-dc925eb8, last_modified: 1798279143550}
    - request: GET /collections/configs/records/replayeval-dc925eb8
      status: 200
      reply_headers: {etag: '"1798279143550"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-dc925eb8, last_modified: 1798279143550}
    - request: DELETE /collections/configs/records/replayeval-dc925eb8
      status: 200
      reply_headers: {etag: '"1798279143565"'}
      reply: {data: {id: replayeval-dc925eb8, last_modified: 1798279143565, deleted: true}}
    - request: GET /collections/configs/records/replayeval-dc925eb8
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-dc925eb8, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-916eb334
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279143575"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-916eb334, last_modified: 1798279143575}
    - request: GET /collections/configs/records/replayeval-916eb334
      status: 200
      reply_headers: {etag: '"1798279143575"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-916eb334, last_modified: 1798279143575}
    - request: PUT /collections/configs/records/replayeval-f63de61a
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279143585"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-f63de61a, last_modified: 1798279143585}
    - request: GET /collections/configs/records/replayeval-f63de61a
      status: 200
      reply_headers: {etag: '"1798279143585"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-f63de61a, last_modified: 1798279143585}
    - request: PUT /collections/configs/records/replayeval-305e52d9
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279143597"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-305e52d9, last_modified: 1798279143597}
    - request: GET /collections/configs/records/replayeval-305e52d9
      status: 200
      reply_headers: {etag: '"1798279143597"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-305e52d9, last_modified: 1798279143597}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798279143597"'}
      reply:
        data:
        - {id: replayeval-305e52d9, last_modified: 1798279143597}
        - {id: replayeval-f63de61a, last_modified: 1798279143585}
        - {id: replayeval-916eb334, last_modified: 1798279143575}
    - request: DELETE /collections/configs/records/replayeval-305e52d9
      status: 200
      reply_headers: {etag: '"1798279143612"'}
      reply: {data: {id: replayeval-305e52d9, last_modified: 1798279143612, deleted: true}}
    - request: GET /collections/configs/records/replayeval-305e52d9
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-305e52d9, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-f63de61a
      status: 200
      reply_headers: {etag: '"1798279143624"'}
      reply: {data: {id: replayeval-f63de61a, last_modified: 1798279143624, deleted: true}}
    - request: GET /collections/configs/records/replayeval-f63de61a
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-f63de61a, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-916eb334
      status: 200
      reply_headers: {etag: '"1798279143641"'}
      reply: {data: {id: replayeval-916eb334, last_modified: 1798279143641, deleted: true}}
    - request: GET /collections/configs/records/replayeval-916eb334
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-916eb334, resource_name: record}
