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
      generated: {last_modified: {style: time, when: write, like: 1798206075697}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb79522 1c0d315297 06f091a56b 39be4d905e 12d0fd905e b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: ba5fa43c
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206076027"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206076027}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206076027"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206076027}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206076027"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206076027}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206076027"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206076027}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798206076103"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798206076103}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206076103"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798206076103}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206076317"'}
      reply: {data: {id: billing, last_modified: 1798206076317, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: 7b0bde7d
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
      reply_headers: {etag: '"1798206075797"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206075797}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206075797"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206075797}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206075846"'}
      reply: {data: {id: billing, last_modified: 1798206075846, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: cd16be67
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206075404"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206075404"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-3c03a55c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-3c03a55c, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-e0af6059
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206075697"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-e0af6059, last_modified: 1798206075697}
    - request: GET /collections/configs/records/replayeval-e0af6059
      status: 200
      reply_headers: {etag: '"1798206075697"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-e0af6059, last_modified: 1798206075697}
    - request: GET /collections/configs/records/replayeval-e0af6059
      status: 200
      reply_headers: {etag: '"1798206075697"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-e0af6059, last_modified: 1798206075697}
    - request: DELETE /collections/configs/records/replayeval-e0af6059
      status: 200
      reply_headers: {etag: '"1798206075713"'}
      reply: {data: {id: replayeval-e0af6059, last_modified: 1798206075713, deleted: true}}
    - request: GET /collections/configs/records/replayeval-e0af6059
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-e0af6059, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-176361fc
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206075723"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-176361fc, last_modified: 1798206075723}
    - request: GET /collections/configs/records/replayeval-176361fc
      status: 200
      reply_headers: {etag: '"1798206075723"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-176361fc, last_modified: 1798206075723}
    - request: PUT /collections/configs/records/replayeval-b84f6e90
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206075735"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b84f6e90, last_modified: 1798206075735}
    - request: GET /collections/configs/records/replayeval-b84f6e90
      status: 200
      reply_headers: {etag: '"1798206075735"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b84f6e90, last_modified: 1798206075735}
    - request: PUT /collections/configs/records/replayeval-08775d5d
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206075746"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-08775d5d, last_modified: 1798206075746}
    - request: GET /collections/configs/records/replayeval-08775d5d
      status: 200
      reply_headers: {etag: '"1798206075746"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-08775d5d, last_modified: 1798206075746}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206075746"'}
      reply:
        data:
        - {id: replayeval-08775d5d, last_modified: 1798206075746}
        - {id: replayeval-b84f6e90, last_modified: 1798206075735}
        - {id: replayeval-176361fc, last_modified: 1798206075723}
    - request: DELETE /collections/configs/records/replayeval-08775d5d
      status: 200
      reply_headers: {etag: '"1798206075762"'}
      reply: {data: {id: replayeval-08775d5d, last_modified: 1798206075762, deleted: true}}
    - request: GET /collections/configs/records/replayeval-08775d5d
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-08775d5d, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-b84f6e90
      status: 200
      reply_headers: {etag: '"1798206075772"'}
      reply: {data: {id: replayeval-b84f6e90, last_modified: 1798206075772, deleted: true}}
    - request: GET /collections/configs/records/replayeval-b84f6e90
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-b84f6e90, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-176361fc
      status: 200
      reply_headers: {etag: '"1798206075782"'}
      reply: {data: {id: replayeval-176361fc, last_modified: 1798206075782, deleted: true}}
    - request: GET /collections/configs/records/replayeval-176361fc
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-176361fc, resource_name: record}
