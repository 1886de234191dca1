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
      generated: {last_modified: {style: time, when: write, like: 1798206060423}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, timeout: {}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1ebe4876 1c0d315297 06f091a56b 39be4d905e 12d0fd905e b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: 8ac38b60
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206061095"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206061095}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206061095"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206061095}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206061095"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206061095}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206061095"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206061095}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798206063157"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798206063157}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206063157"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798206063157}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206063772"'}
      reply: {data: {id: billing, last_modified: 1798206063772, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: 74936e8f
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
      reply_headers: {etag: '"1798206060539"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206060539}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206060539"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206060539}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206060909"'}
      reply: {data: {id: billing, last_modified: 1798206060909, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: f8e44f00
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206055778"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206055778"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-ec62806d
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-ec62806d, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-9797492c
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206060423"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9797492c, last_modified: 1798206060423}
    - request: GET /collections/configs/records/replayeval-9797492c
      status: 200
      reply_headers: {etag: '"1798206060423"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9797492c, last_modified: 1798206060423}
    - request: GET /collections/configs/records/replayeval-9797492c
      status: 200
      reply_headers: {etag: '"1798206060423"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9797492c, last_modified: 1798206060423}
    - request: DELETE /collections/configs/records/replayeval-9797492c
      status: 200
      reply_headers: {etag: '"1798206060444"'}
      reply: {data: {id: replayeval-9797492c, last_modified: 1798206060444, deleted: true}}
    - request: GET /collections/configs/records/replayeval-9797492c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-9797492c, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-a1c2a87e
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206060457"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-a1c2a87e, last_modified: 1798206060457}
    - request: GET /collections/configs/records/replayeval-a1c2a87e
      status: 200
      reply_headers: {etag: '"1798206060457"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-a1c2a87e, last_modified: 1798206060457}
    - request: PUT /collections/configs/records/replayeval-b5cf048a
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206060471"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b5cf048a, last_modified: 1798206060471}
    - request: GET /collections/configs/records/replayeval-b5cf048a
      status: 200
      reply_headers: {etag: '"1798206060471"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b5cf048a, last_modified: 1798206060471}
    - request: PUT /collections/configs/records/replayeval-07ff0a1b
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206060484"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-07ff0a1b, last_modified: 1798206060484}
    - request: GET /collections/configs/records/replayeval-07ff0a1b
      status: 200
      reply_headers: {etag: '"1798206060484"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-07ff0a1b, last_modified: 1798206060484}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206060484"'}
      reply:
        data:
        - {id: replayeval-07ff0a1b, last_modified: 1798206060484}
        - {id: replayeval-b5cf048a, last_modified: 1798206060471}
        - {id: replayeval-a1c2a87e, last_modified: 1798206060457}
    - request: DELETE /collections/configs/records/replayeval-07ff0a1b
      status: 200
      reply_headers: {etag: '"1798206060503"'}
      reply: {data: {id: replayeval-07ff0a1b, last_modified: 1798206060503, deleted: true}}
    - request: GET /collections/configs/records/replayeval-07ff0a1b
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-07ff0a1b, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-b5cf048a
      status: 200
      reply_headers: {etag: '"1798206060514"'}
      reply: {data: {id: replayeval-b5cf048a, last_modified: 1798206060514, deleted: true}}
    - request: GET /collections/configs/records/replayeval-b5cf048a
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-b5cf048a, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-a1c2a87e
      status: 200
      reply_headers: {etag: '"1798206060524"'}
      reply: {data: {id: replayeval-a1c2a87e, last_modified: 1798206060524, deleted: true}}
    - request: GET /collections/configs/records/replayeval-a1c2a87e
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-a1c2a87e, resource_name: record}
