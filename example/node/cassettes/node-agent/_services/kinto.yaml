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
      generated: {last_modified: {style: time, when: write, like: 1798277066592}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1ebc8879 1c0d315297 06f091a56b 39be4d905e 12d0fd905e b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: b8c8707b
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277066796"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798277066796}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277066796"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798277066796}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277066796"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798277066796}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277066796"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798277066796}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798277067001"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798277067001}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277067001"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798277067001}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277067172"'}
      reply: {data: {id: billing, last_modified: 1798277067172, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: f8c8844e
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
      reply_headers: {etag: '"1798277066661"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798277066661}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277066661"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798277066661}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277066720"'}
      reply: {data: {id: billing, last_modified: 1798277066720, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 6d871579
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798277065333"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798277065333"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-49e11045
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-49e11045, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-3f074e4c
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277066592"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3f074e4c, last_modified: 1798277066592}
    - request: GET /collections/configs/records/replayeval-3f074e4c
      status: 200
      reply_headers: {etag: '"1798277066592"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3f074e4c, last_modified: 1798277066592}
    - request: GET /collections/configs/records/replayeval-3f074e4c
      status: 200
      reply_headers: {etag: '"1798277066592"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3f074e4c, last_modified: 1798277066592}
    - request: DELETE /collections/configs/records/replayeval-3f074e4c
      status: 200
      reply_headers: {etag: '"1798277066603"'}
      reply: {data: {id: replayeval-3f074e4c, last_modified: 1798277066603, deleted: true}}
    - request: GET /collections/configs/records/replayeval-3f074e4c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-3f074e4c, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-771fa6fc
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277066611"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-771fa6fc, last_modified: 1798277066611}
    - request: GET /collections/configs/records/replayeval-771fa6fc
      status: 200
      reply_headers: {etag: '"1798277066611"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-771fa6fc, last_modified: 1798277066611}
    - request: PUT /collections/configs/records/replayeval-9f5b7298
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277066617"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9f5b7298, last_modified: 1798277066617}
    - request: GET /collections/configs/records/replayeval-9f5b7298
      status: 200
      reply_headers: {etag: '"1798277066617"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-9f5b7298, last_modified: 1798277066617}
    - request: PUT /collections/configs/records/replayeval-6d923dad
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277066624"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6d923dad, last_modified: 1798277066624}
    - request: GET /collections/configs/records/replayeval-6d923dad
      status: 200
      reply_headers: {etag: '"1798277066624"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6d923dad, last_modified: 1798277066624}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798277066624"'}
      reply:
        data:
        - {id: replayeval-6d923dad, last_modified: 1798277066624}
        - {id: replayeval-9f5b7298, last_modified: 1798277066617}
        - {id: replayeval-771fa6fc, last_modified: 1798277066611}
    - request: DELETE /collections/configs/records/replayeval-6d923dad
      status: 200
      reply_headers: {etag: '"1798277066636"'}
      reply: {data: {id: replayeval-6d923dad, last_modified: 1798277066636, deleted: true}}
    - request: GET /collections/configs/records/replayeval-6d923dad
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-6d923dad, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-9f5b7298
      status: 200
      reply_headers: {etag: '"1798277066644"'}
      reply: {data: {id: replayeval-9f5b7298, last_modified: 1798277066644, deleted: true}}
    - request: GET /collections/configs/records/replayeval-9f5b7298
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-9f5b7298, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-771fa6fc
      status: 200
      reply_headers: {etag: '"1798277066651"'}
      reply: {data: {id: replayeval-771fa6fc, last_modified: 1798277066651, deleted: true}}
    - request: GET /collections/configs/records/replayeval-771fa6fc
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-771fa6fc, resource_name: record}
