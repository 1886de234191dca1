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
      generated: {last_modified: {style: time, when: write, like: 1798201231038}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, owner: {}, timeout: {}}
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
    routes:
      path: /collections/routes/records/{id}
      key: name
      id: id
      id_pattern: '[A-Za-z0-9][A-Za-z0-9_-]*'
      envelope: data
      generated: {id: uuid, last_modified: {style: time, when: write, like: 1798201231686}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      client_ids: [honour, ignore]
      accepts: {config: {}, name: {}}
      maybe_required: [name]
      maybe_unique: [[name]]
      references:
        config: {kind: configs, dangling: [reject, accept], on_delete: [cascade, restrict, keep, clear]}
      listing: {order: [-$created, -last_modified]}
      routes:
        GET item: {ok: ok, missing: missing}
        GET collection: {ok: list, empty: list, more: list, later: list}
        POST collection: {created: created}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1ebcfb96 1c0d315297 06f091a56b 39be4d905e 8b57fd905e 12d0fd905e b4c4e9538a a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851 0ac6696cd5 d90f04702b 1018c6de85 6da086cefc a5766ee7cf 1970352102 1b28c4c447 b10f415297 420701a56b 1689f210e7 62fbed905e 16349d905e ef7a9c3037 ea68638141 bfcfb1b11b 344be9538a c21c5e0c41 9e93220549 993b942371 1460642371 4396d42371 dd8ea42371 aaeab60977 bb878e2ef2 e89bbe0c41 c633d20549 3bcc2cea18 c55c411892 4e80e7e4b6 423d834ff3 91ce1163aa 5407361851
evidence:
  case configure:
    from: suite
    checksum: be486217
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798201231270"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231270}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231270"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231270}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231270"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231270}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231270"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231270}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798201231305"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798201231305}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231305"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798201231305}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231440"'}
      reply: {data: {id: billing, last_modified: 1798201231440, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case configure-missing:
    from: suite
    checksum: 97aaf375
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: 5c302ca5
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
      reply_headers: {etag: '"1798201231126"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798201231126}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231126"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798201231126}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231147"'}
      reply: {data: {id: billing, last_modified: 1798201231147, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create-route:
    from: suite
    checksum: f295f87c
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798201231636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231636}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231636}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201230061"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201231794"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: search, config: billing}}
      status: 201
      reply_headers: {etag: '"1798201231810"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: 47c2d413-6477-4d46-8531-f45246d3a78c
          last_modified: 1798201231810
    - request: GET /collections/routes/records/47c2d413-6477-4d46-8531-f45246d3a78c
      status: 200
      reply_headers: {etag: '"1798201231810"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: 47c2d413-6477-4d46-8531-f45246d3a78c
          last_modified: 1798201231810
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231636}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201231810"'}
      reply:
        data:
        - name: search
          config: billing
          id: 47c2d413-6477-4d46-8531-f45246d3a78c
          last_modified: 1798201231810
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231636}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201231810"'}
      reply:
        data:
        - name: search
          config: billing
          id: 47c2d413-6477-4d46-8531-f45246d3a78c
          last_modified: 1798201231810
    - request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798201231865"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: 0ae23a54-637d-4f23-a358-0fe05e403460
          last_modified: 1798201231865
    - request: GET /collections/routes/records/0ae23a54-637d-4f23-a358-0fe05e403460
      status: 200
      reply_headers: {etag: '"1798201231865"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: 0ae23a54-637d-4f23-a358-0fe05e403460
          last_modified: 1798201231865
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798201231636}
    - request: GET /collections/routes/records/47c2d413-6477-4d46-8531-f45246d3a78c
      status: 200
      reply_headers: {etag: '"1798201231810"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: 47c2d413-6477-4d46-8531-f45246d3a78c
          last_modified: 1798201231810
    - request: DELETE /collections/routes/records/0ae23a54-637d-4f23-a358-0fe05e403460
      status: 200
      reply_headers: {etag: '"1798201231917"'}
      reply:
        data: {id: 0ae23a54-637d-4f23-a358-0fe05e403460, last_modified: 1798201231917, deleted: true}
    - request: GET /collections/routes/records/0ae23a54-637d-4f23-a358-0fe05e403460
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 0ae23a54-637d-4f23-a358-0fe05e403460, resource_name: record}
    - request: DELETE /collections/routes/records/47c2d413-6477-4d46-8531-f45246d3a78c
      status: 200
      reply_headers: {etag: '"1798201231936"'}
      reply:
        data: {id: 47c2d413-6477-4d46-8531-f45246d3a78c, last_modified: 1798201231936, deleted: true}
    - request: GET /collections/routes/records/47c2d413-6477-4d46-8531-f45246d3a78c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 47c2d413-6477-4d46-8531-f45246d3a78c, resource_name: record}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798201231956"'}
      reply: {data: {id: billing, last_modified: 1798201231956, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: afb3b129
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798201230052"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798201230052"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-2542ea6f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-2542ea6f, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-3e249606
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798201231038"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3e249606, last_modified: 1798201231038}
    - request: GET /collections/configs/records/replayeval-3e249606
      status: 200
      reply_headers: {etag: '"1798201231038"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3e249606, last_modified: 1798201231038}
    - request: GET /collections/configs/records/replayeval-3e249606
      status: 200
      reply_headers: {etag: '"1798201231038"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-3e249606, last_modified: 1798201231038}
    - request: DELETE /collections/configs/records/replayeval-3e249606
      status: 200
      reply_headers: {etag: '"1798201231053"'}
      reply: {data: {id: replayeval-3e249606, last_modified: 1798201231053, deleted: true}}
    - request: GET /collections/configs/records/replayeval-3e249606
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-3e249606, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-6c1f0d67
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798201231063"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6c1f0d67, last_modified: 1798201231063}
    - request: GET /collections/configs/records/replayeval-6c1f0d67
      status: 200
      reply_headers: {etag: '"1798201231063"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6c1f0d67, last_modified: 1798201231063}
    - request: PUT /collections/configs/records/replayeval-c7df51a3
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798201231072"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-c7df51a3, last_modified: 1798201231072}
    - request: GET /collections/configs/records/replayeval-c7df51a3
      status: 200
      reply_headers: {etag: '"1798201231072"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-c7df51a3, last_modified: 1798201231072}
    - request: PUT /collections/configs/records/replayeval-03893fc9
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798201231081"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-03893fc9, last_modified: 1798201231081}
    - request: GET /collections/configs/records/replayeval-03893fc9
      status: 200
      reply_headers: {etag: '"1798201231081"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-03893fc9, last_modified: 1798201231081}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798201231081"'}
      reply:
        data:
        - {id: replayeval-03893fc9, last_modified: 1798201231081}
        - {id: replayeval-c7df51a3, last_modified: 1798201231072}
        - {id: replayeval-6c1f0d67, last_modified: 1798201231063}
    - request: DELETE /collections/configs/records/replayeval-03893fc9
      status: 200
      reply_headers: {etag: '"1798201231094"'}
      reply: {data: {id: replayeval-03893fc9, last_modified: 1798201231094, deleted: true}}
    - request: GET /collections/configs/records/replayeval-03893fc9
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-03893fc9, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-c7df51a3
      status: 200
      reply_headers: {etag: '"1798201231103"'}
      reply: {data: {id: replayeval-c7df51a3, last_modified: 1798201231103, deleted: true}}
    - request: GET /collections/configs/records/replayeval-c7df51a3
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-c7df51a3, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-6c1f0d67
      status: 200
      reply_headers: {etag: '"1798201231113"'}
      reply: {data: {id: replayeval-6c1f0d67, last_modified: 1798201231113, deleted: true}}
    - request: GET /collections/configs/records/replayeval-6c1f0d67
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-6c1f0d67, resource_name: record}
  check routes:
    from: suite
    checksum: 3be10ffe
    exchanges:
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201230061"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201230061"'}
      reply: {data: []}
    - request: GET /collections/routes/records/replayeval-31412ca8
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-31412ca8, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201230061"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-3b40a81c}}
      status: 201
      reply_headers: {etag: '"1798201231686"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-3b40a81c
          id: ea951859-9e4b-4b36-a473-9784cbc3090a
          last_modified: 1798201231686
    - request: GET /collections/routes/records/ea951859-9e4b-4b36-a473-9784cbc3090a
      status: 200
      reply_headers: {etag: '"1798201231686"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-3b40a81c
          id: ea951859-9e4b-4b36-a473-9784cbc3090a
          last_modified: 1798201231686
    - request: GET /collections/routes/records/ea951859-9e4b-4b36-a473-9784cbc3090a
      status: 200
      reply_headers: {etag: '"1798201231686"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-3b40a81c
          id: ea951859-9e4b-4b36-a473-9784cbc3090a
          last_modified: 1798201231686
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201231686"'}
      reply:
        data:
        - name: replayeval-3b40a81c
          id: ea951859-9e4b-4b36-a473-9784cbc3090a
          last_modified: 1798201231686
    - request: DELETE /collections/routes/records/ea951859-9e4b-4b36-a473-9784cbc3090a
      status: 200
      reply_headers: {etag: '"1798201231715"'}
      reply:
        data: {id: ea951859-9e4b-4b36-a473-9784cbc3090a, last_modified: 1798201231715, deleted: true}
    - request: GET /collections/routes/records/ea951859-9e4b-4b36-a473-9784cbc3090a
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: ea951859-9e4b-4b36-a473-9784cbc3090a, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201231715"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-766ff53b}}
      status: 201
      reply_headers: {etag: '"1798201231733"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-766ff53b
          id: 3c599730-af35-4dff-b190-10c7f5a19ce4
          last_modified: 1798201231733
    - request: GET /collections/routes/records/3c599730-af35-4dff-b190-10c7f5a19ce4
      status: 200
      reply_headers: {etag: '"1798201231733"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-766ff53b
          id: 3c599730-af35-4dff-b190-10c7f5a19ce4
          last_modified: 1798201231733
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201231733"'}
      reply:
        data:
        - name: replayeval-766ff53b
          id: 3c599730-af35-4dff-b190-10c7f5a19ce4
          last_modified: 1798201231733
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-e9696a27}}
      status: 201
      reply_headers: {etag: '"1798201231747"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-e9696a27
          id: b39ce613-7d14-45d1-a9b5-1da55ded0194
          last_modified: 1798201231747
    - request: GET /collections/routes/records/b39ce613-7d14-45d1-a9b5-1da55ded0194
      status: 200
      reply_headers: {etag: '"1798201231747"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-e9696a27
          id: b39ce613-7d14-45d1-a9b5-1da55ded0194
          last_modified: 1798201231747
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201231747"'}
      reply:
        data:
        - name: replayeval-e9696a27
          id: b39ce613-7d14-45d1-a9b5-1da55ded0194
          last_modified: 1798201231747
        - name: replayeval-766ff53b
          id: 3c599730-af35-4dff-b190-10c7f5a19ce4
          last_modified: 1798201231733
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-4e17554f}}
      status: 201
      reply_headers: {etag: '"1798201231764"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-4e17554f
          id: 38f398ca-49b4-40c2-9e41-98a5202720fa
          last_modified: 1798201231764
    - request: GET /collections/routes/records/38f398ca-49b4-40c2-9e41-98a5202720fa
      status: 200
      reply_headers: {etag: '"1798201231764"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-4e17554f
          id: 38f398ca-49b4-40c2-9e41-98a5202720fa
          last_modified: 1798201231764
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798201231764"'}
      reply:
        data:
        - name: replayeval-4e17554f
          id: 38f398ca-49b4-40c2-9e41-98a5202720fa
          last_modified: 1798201231764
        - name: replayeval-e9696a27
          id: b39ce613-7d14-45d1-a9b5-1da55ded0194
          last_modified: 1798201231747
        - name: replayeval-766ff53b
          id: 3c599730-af35-4dff-b190-10c7f5a19ce4
          last_modified: 1798201231733
    - request: DELETE /collections/routes/records/38f398ca-49b4-40c2-9e41-98a5202720fa
      status: 200
      reply_headers: {etag: '"1798201231777"'}
      reply:
        data: {id: 38f398ca-49b4-40c2-9e41-98a5202720fa, last_modified: 1798201231777, deleted: true}
    - request: GET /collections/routes/records/38f398ca-49b4-40c2-9e41-98a5202720fa
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 38f398ca-49b4-40c2-9e41-98a5202720fa, resource_name: record}
    - request: DELETE /collections/routes/records/b39ce613-7d14-45d1-a9b5-1da55ded0194
      status: 200
      reply_headers: {etag: '"1798201231785"'}
      reply:
        data: {id: b39ce613-7d14-45d1-a9b5-1da55ded0194, last_modified: 1798201231785, deleted: true}
    - request: GET /collections/routes/records/b39ce613-7d14-45d1-a9b5-1da55ded0194
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: b39ce613-7d14-45d1-a9b5-1da55ded0194, resource_name: record}
    - request: DELETE /collections/routes/records/3c599730-af35-4dff-b190-10c7f5a19ce4
      status: 200
      reply_headers: {etag: '"1798201231794"'}
      reply:
        data: {id: 3c599730-af35-4dff-b190-10c7f5a19ce4, last_modified: 1798201231794, deleted: true}
    - request: GET /collections/routes/records/3c599730-af35-4dff-b190-10c7f5a19ce4
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 3c599730-af35-4dff-b190-10c7f5a19ce4, resource_name: record}
