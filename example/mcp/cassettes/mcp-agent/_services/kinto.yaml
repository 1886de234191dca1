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
      generated: {last_modified: {style: time, when: write, like: 1798200675897}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb7517e 1c0d315297 06f091a56b 39be4d905e 12d0fd905e b4c4e9538a a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: 0d5b9d3c
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200677911"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200677911}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200677911"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200677911}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200677911"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200677911}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200677911"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200677911}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798200681758"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798200681758}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200681758"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798200681758}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200682705"'}
      reply: {data: {id: billing, last_modified: 1798200682705, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: 25718f95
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
      reply_headers: {etag: '"1798200676246"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200676246}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200676246"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798200676246}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798200677648"'}
      reply: {data: {id: billing, last_modified: 1798200677648, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 085feb93
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200667163"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200667163"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-0af6b3ca
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-0af6b3ca, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-7c2849f6
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200675897"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-7c2849f6, last_modified: 1798200675897}
    - request: GET /collections/configs/records/replayeval-7c2849f6
      status: 200
      reply_headers: {etag: '"1798200675897"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-7c2849f6, last_modified: 1798200675897}
    - request: GET /collections/configs/records/replayeval-7c2849f6
      status: 200
      reply_headers: {etag: '"1798200675897"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-7c2849f6, last_modified: 1798200675897}
    - request: DELETE /collections/configs/records/replayeval-7c2849f6
      status: 200
      reply_headers: {etag: '"1798200675926"'}
      reply: {data: {id: replayeval-7c2849f6, last_modified: 1798200675926, deleted: true}}
    - request: GET /collections/configs/records/replayeval-7c2849f6
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-7c2849f6, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-744cd6a9
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200675959"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-744cd6a9, last_modified: 1798200675959}
    - request: GET /collections/configs/records/replayeval-744cd6a9
      status: 200
      reply_headers: {etag: '"1798200675959"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-744cd6a9, last_modified: 1798200675959}
    - request: PUT /collections/configs/records/replayeval-8e9446b7
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200676005"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-8e9446b7, last_modified: 1798200676005}
    - request: GET /collections/configs/records/replayeval-8e9446b7
      status: 200
      reply_headers: {etag: '"1798200676005"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-8e9446b7, last_modified: 1798200676005}
    - request: PUT /collections/configs/records/replayeval-5c4fdd2c
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798200676050"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-5c4fdd2c, last_modified: 1798200676050}
    - request: GET /collections/configs/records/replayeval-5c4fdd2c
      status: 200
      reply_headers: {etag: '"1798200676050"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-5c4fdd2c, last_modified: 1798200676050}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798200676050"'}
      reply:
        data:
        - {id: replayeval-5c4fdd2c, last_modified: 1798200676050}
        - {id: replayeval-8e9446b7, last_modified: 1798200676005}
        - {id: replayeval-744cd6a9, last_modified: 1798200675959}
    - request: DELETE /collections/configs/records/replayeval-5c4fdd2c
      status: 200
      reply_headers: {etag: '"1798200676095"'}
      reply: {data: {id: replayeval-5c4fdd2c, last_modified: 1798200676095, deleted: true}}
    - request: GET /collections/configs/records/replayeval-5c4fdd2c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-5c4fdd2c, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-8e9446b7
      status: 200
      reply_headers: {etag: '"1798200676134"'}
      reply: {data: {id: replayeval-8e9446b7, last_modified: 1798200676134, deleted: true}}
    - request: GET /collections/configs/records/replayeval-8e9446b7
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-8e9446b7, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-744cd6a9
      status: 200
      reply_headers: {etag: '"1798200676177"'}
      reply: {data: {id: replayeval-744cd6a9, last_modified: 1798200676177, deleted: true}}
    - request: GET /collections/configs/records/replayeval-744cd6a9
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-744cd6a9, resource_name: record}
