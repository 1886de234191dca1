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
      generated: {last_modified: {style: time, when: write, like: 1798206050380}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, owner: {}, timeout: {}}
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
    routes:
      path: /collections/routes/records/{id}
      key: name
      id: id
      id_pattern: '[A-Za-z0-9][A-Za-z0-9_-]*'
      envelope: data
      generated: {id: uuid, last_modified: {style: time, when: write, like: 1798206051392}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      client_ids: [honour, ignore]
      accepts: {config: {}, name: {}}
      maybe_required: [name]
      maybe_unique: [[name]]
      references:
        config: {kind: configs, dangling: [reject, accept], on_delete: [cascade, restrict, keep, clear]}
      listing: {order: -last_modified}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb4d341 1c0d315297 06f091a56b 39be4d905e 8b57fd905e 12d0fd905e b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851 0ac6696cd5 d90f04702b 1018c6de85 6da086cefc a5766ee7cf 1970352102 1b28cd407b b10f415297 420701a56b 1689f210e7 62fbed905e 16349d905e ef7a9c3037 ea68638141 bfcfb1b11b 344bedde24 c21c5e0c41 9e93220549 993b942371 1460642371 4396d42371 dd8ea42371 aaeab60977 bb878e2ef2 e89bbe0c41 c633d20549 3bcc2cea18 c55c411892 4e80e7e4b6 423d834ff3 91ce1163aa 5407361851
evidence:
  case configure:
    from: suite
    checksum: d0c4faa6
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798206050738"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206050738}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206050738"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206050738}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206050738"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206050738}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206050738"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206050738}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798206050773"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798206050773}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206050773"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798206050773}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206051028"'}
      reply: {data: {id: billing, last_modified: 1798206051028, deleted: true}}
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
    checksum: 7097c1c0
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
      reply_headers: {etag: '"1798206050489"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206050489}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206050489"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206050489}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206050516"'}
      reply: {data: {id: billing, last_modified: 1798206050516, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create-route:
    from: suite
    checksum: 0cbe0d6e
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798206051350"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206051350}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206051350"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206051350}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206049092"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206051515"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: search, config: billing}}
      status: 201
      reply_headers: {etag: '"1798206051537"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: e11c426e-7e36-4fe8-a19f-99522713ff4e
          last_modified: 1798206051537
    - request: GET /collections/routes/records/e11c426e-7e36-4fe8-a19f-99522713ff4e
      status: 200
      reply_headers: {etag: '"1798206051537"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: e11c426e-7e36-4fe8-a19f-99522713ff4e
          last_modified: 1798206051537
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206051350"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206051350}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206051537"'}
      reply:
        data:
        - name: search
          config: billing
          id: e11c426e-7e36-4fe8-a19f-99522713ff4e
          last_modified: 1798206051537
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206051350"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206051350}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206051537"'}
      reply:
        data:
        - name: search
          config: billing
          id: e11c426e-7e36-4fe8-a19f-99522713ff4e
          last_modified: 1798206051537
    - request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798206051602"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: 4e22123d-498a-44f1-b6cd-82449d9ac7a7
          last_modified: 1798206051602
    - request: GET /collections/routes/records/4e22123d-498a-44f1-b6cd-82449d9ac7a7
      status: 200
      reply_headers: {etag: '"1798206051602"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: 4e22123d-498a-44f1-b6cd-82449d9ac7a7
          last_modified: 1798206051602
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206051350"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798206051350}
    - request: DELETE /collections/routes/records/4e22123d-498a-44f1-b6cd-82449d9ac7a7
      status: 200
      reply_headers: {etag: '"1798206051652"'}
      reply:
        data: {id: 4e22123d-498a-44f1-b6cd-82449d9ac7a7, last_modified: 1798206051652, deleted: true}
    - request: GET /collections/routes/records/4e22123d-498a-44f1-b6cd-82449d9ac7a7
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 4e22123d-498a-44f1-b6cd-82449d9ac7a7, resource_name: record}
    - request: DELETE /collections/routes/records/e11c426e-7e36-4fe8-a19f-99522713ff4e
      status: 200
      reply_headers: {etag: '"1798206051669"'}
      reply:
        data: {id: e11c426e-7e36-4fe8-a19f-99522713ff4e, last_modified: 1798206051669, deleted: true}
    - request: GET /collections/routes/records/e11c426e-7e36-4fe8-a19f-99522713ff4e
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: e11c426e-7e36-4fe8-a19f-99522713ff4e, resource_name: record}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206051689"'}
      reply: {data: {id: billing, last_modified: 1798206051689, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 297c9db9
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206049080"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206049080"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-591c72c3
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-591c72c3, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-72f1a999
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206050380"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-72f1a999, last_modified: 1798206050380}
    - request: GET /collections/configs/records/replayeval-72f1a999
      status: 200
      reply_headers: {etag: '"1798206050380"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-72f1a999, last_modified: 1798206050380}
    - request: GET /collections/configs/records/replayeval-72f1a999
      status: 200
      reply_headers: {etag: '"1798206050380"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-72f1a999, last_modified: 1798206050380}
    - request: DELETE /collections/configs/records/replayeval-72f1a999
      status: 200
      reply_headers: {etag: '"1798206050396"'}
      reply: {data: {id: replayeval-72f1a999, last_modified: 1798206050396, deleted: true}}
    - request: GET /collections/configs/records/replayeval-72f1a999
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-72f1a999, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-2c12ce78
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206050408"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-2c12ce78, last_modified: 1798206050408}
    - request: GET /collections/configs/records/replayeval-2c12ce78
      status: 200
      reply_headers: {etag: '"1798206050408"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-2c12ce78, last_modified: 1798206050408}
    - request: PUT /collections/configs/records/replayeval-96789309
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206050421"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-96789309, last_modified: 1798206050421}
    - request: GET /collections/configs/records/replayeval-96789309
      status: 200
      reply_headers: {etag: '"1798206050421"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-96789309, last_modified: 1798206050421}
    - request: PUT /collections/configs/records/replayeval-0366a2cf
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206050433"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-0366a2cf, last_modified: 1798206050433}
    - request: GET /collections/configs/records/replayeval-0366a2cf
      status: 200
      reply_headers: {etag: '"1798206050433"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-0366a2cf, last_modified: 1798206050433}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206050433"'}
      reply:
        data:
        - {id: replayeval-0366a2cf, last_modified: 1798206050433}
        - {id: replayeval-96789309, last_modified: 1798206050421}
        - {id: replayeval-2c12ce78, last_modified: 1798206050408}
    - request: DELETE /collections/configs/records/replayeval-0366a2cf
      status: 200
      reply_headers: {etag: '"1798206050450"'}
      reply: {data: {id: replayeval-0366a2cf, last_modified: 1798206050450, deleted: true}}
    - request: GET /collections/configs/records/replayeval-0366a2cf
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-0366a2cf, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-96789309
      status: 200
      reply_headers: {etag: '"1798206050460"'}
      reply: {data: {id: replayeval-96789309, last_modified: 1798206050460, deleted: true}}
    - request: GET /collections/configs/records/replayeval-96789309
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-96789309, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-2c12ce78
      status: 200
      reply_headers: {etag: '"1798206050472"'}
      reply: {data: {id: replayeval-2c12ce78, last_modified: 1798206050472, deleted: true}}
    - request: GET /collections/configs/records/replayeval-2c12ce78
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-2c12ce78, resource_name: record}
  check routes:
    from: suite
    checksum: 8d5272df
    exchanges:
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206049092"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206049092"'}
      reply: {data: []}
    - request: GET /collections/routes/records/replayeval-84e84352
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-84e84352, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206049092"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-4b7ebfba}}
      status: 201
      reply_headers: {etag: '"1798206051392"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-4b7ebfba
          id: 45272d07-f7d8-4ce6-a57e-e2bb8bb72c11
          last_modified: 1798206051392
    - request: GET /collections/routes/records/45272d07-f7d8-4ce6-a57e-e2bb8bb72c11
      status: 200
      reply_headers: {etag: '"1798206051392"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-4b7ebfba
          id: 45272d07-f7d8-4ce6-a57e-e2bb8bb72c11
          last_modified: 1798206051392
    - request: GET /collections/routes/records/45272d07-f7d8-4ce6-a57e-e2bb8bb72c11
      status: 200
      reply_headers: {etag: '"1798206051392"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-4b7ebfba
          id: 45272d07-f7d8-4ce6-a57e-e2bb8bb72c11
          last_modified: 1798206051392
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206051392"'}
      reply:
        data:
        - name: replayeval-4b7ebfba
          id: 45272d07-f7d8-4ce6-a57e-e2bb8bb72c11
          last_modified: 1798206051392
    - request: DELETE /collections/routes/records/45272d07-f7d8-4ce6-a57e-e2bb8bb72c11
      status: 200
      reply_headers: {etag: '"1798206051416"'}
      reply:
        data: {id: 45272d07-f7d8-4ce6-a57e-e2bb8bb72c11, last_modified: 1798206051416, deleted: true}
    - request: GET /collections/routes/records/45272d07-f7d8-4ce6-a57e-e2bb8bb72c11
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 45272d07-f7d8-4ce6-a57e-e2bb8bb72c11, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206051416"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-3a34a75d}}
      status: 201
      reply_headers: {etag: '"1798206051433"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-3a34a75d
          id: 325e2660-dcc4-4116-b33d-6a09f80decf7
          last_modified: 1798206051433
    - request: GET /collections/routes/records/325e2660-dcc4-4116-b33d-6a09f80decf7
      status: 200
      reply_headers: {etag: '"1798206051433"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-3a34a75d
          id: 325e2660-dcc4-4116-b33d-6a09f80decf7
          last_modified: 1798206051433
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206051433"'}
      reply:
        data:
        - name: replayeval-3a34a75d
          id: 325e2660-dcc4-4116-b33d-6a09f80decf7
          last_modified: 1798206051433
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-d9f94b17}}
      status: 201
      reply_headers: {etag: '"1798206051453"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-d9f94b17
          id: acae7ca2-37ec-440b-bd16-380a413aa198
          last_modified: 1798206051453
    - request: GET /collections/routes/records/acae7ca2-37ec-440b-bd16-380a413aa198
      status: 200
      reply_headers: {etag: '"1798206051453"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-d9f94b17
          id: acae7ca2-37ec-440b-bd16-380a413aa198
          last_modified: 1798206051453
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206051453"'}
      reply:
        data:
        - name: replayeval-d9f94b17
          id: acae7ca2-37ec-440b-bd16-380a413aa198
          last_modified: 1798206051453
        - name: replayeval-3a34a75d
          id: 325e2660-dcc4-4116-b33d-6a09f80decf7
          last_modified: 1798206051433
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-18498156}}
      status: 201
      reply_headers: {etag: '"1798206051472"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-18498156
          id: 964e498e-2579-4301-b68c-539192425621
          last_modified: 1798206051472
    - request: GET /collections/routes/records/964e498e-2579-4301-b68c-539192425621
      status: 200
      reply_headers: {etag: '"1798206051472"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-18498156
          id: 964e498e-2579-4301-b68c-539192425621
          last_modified: 1798206051472
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798206051472"'}
      reply:
        data:
        - name: replayeval-18498156
          id: 964e498e-2579-4301-b68c-539192425621
          last_modified: 1798206051472
        - name: replayeval-d9f94b17
          id: acae7ca2-37ec-440b-bd16-380a413aa198
          last_modified: 1798206051453
        - name: replayeval-3a34a75d
          id: 325e2660-dcc4-4116-b33d-6a09f80decf7
          last_modified: 1798206051433
    - request: DELETE /collections/routes/records/964e498e-2579-4301-b68c-539192425621
      status: 200
      reply_headers: {etag: '"1798206051491"'}
      reply:
        data: {id: 964e498e-2579-4301-b68c-539192425621, last_modified: 1798206051491, deleted: true}
    - request: GET /collections/routes/records/964e498e-2579-4301-b68c-539192425621
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 964e498e-2579-4301-b68c-539192425621, resource_name: record}
    - request: DELETE /collections/routes/records/acae7ca2-37ec-440b-bd16-380a413aa198
      status: 200
      reply_headers: {etag: '"1798206051503"'}
      reply:
        data: {id: acae7ca2-37ec-440b-bd16-380a413aa198, last_modified: 1798206051503, deleted: true}
    - request: GET /collections/routes/records/acae7ca2-37ec-440b-bd16-380a413aa198
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: acae7ca2-37ec-440b-bd16-380a413aa198, resource_name: record}
    - request: DELETE /collections/routes/records/325e2660-dcc4-4116-b33d-6a09f80decf7
      status: 200
      reply_headers: {etag: '"1798206051515"'}
      reply:
        data: {id: 325e2660-dcc4-4116-b33d-6a09f80decf7, last_modified: 1798206051515, deleted: true}
    - request: GET /collections/routes/records/325e2660-dcc4-4116-b33d-6a09f80decf7
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 325e2660-dcc4-4116-b33d-6a09f80decf7, resource_name: record}
