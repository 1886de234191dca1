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
      generated: {last_modified: {style: time, when: write, like: 1798283861573}}  # seen 31
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, owner: {}, timeout: {}}
      familiar: {id: string, owner: {type: string, min: 1}, timeout: {type: integer, min: 1, max: 600}}  # id seen 31, owner seen 24, timeout seen 26
      listing: {order: -last_modified}  # guessed
      routes:
        GET item: {ok: ok, missing: missing}  # ok seen 20, missing seen 19
        GET collection: {ok: list, empty: list, more: list, later: list}  # ok seen 3, empty seen 8, more guessed, later guessed
        PUT item: {created: created}  # seen 9
        PATCH item: {write: [merge, merge_inner, deep_merge], ok: ok, missing: missing}  # write seen 2, ok seen 2, missing guessed
        DELETE item: {ok: deleted}  # seen 9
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
      generated: {id: uuid, last_modified: {style: time, when: write, like: 1798283862053}}  # seen 13
      revision: last_modified
      nulls: [keep, remove, ignore]
      client_ids: [honour, ignore]
      accepts: {config: {}, name: {}}
      familiar: {config: string, name: {type: string, min: 1, pattern: '[A-Za-z0-9_-]*', max: 63}}  # config seen 6, name seen 19
      maybe_required: [name]
      maybe_unique: [[name]]
      references:
        config: {kind: configs, dangling: [reject, accept], on_delete: [cascade, restrict, keep, clear]}  # seen 6
      listing: {order: -last_modified}  # guessed
      routes:
        GET item: {ok: ok, missing: missing}  # seen 7
        GET collection: {ok: list, empty: list, more: list, later: list}  # ok seen 6, empty seen 6, more guessed, later guessed
        POST collection: {created: created}  # seen 6
        PATCH item: {write: [merge, merge_inner, deep_merge], ok: ok, missing: missing}  # guessed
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1ebd1040 1c0d315297 06f091a56b 39be4d905e 8b57fd905e 12d0fd905e a5b6b66450 e0c837f6ff 9639be8fc1 b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851 0ac6696cd5 d90f04702b 1018c6de85 6da086cefc a5766ee7cf 1970352102 1b28cafeb7 b10f415297 420701a56b 1689f210e7 62fbed905e 16349d905e 6099a66450 9917a516c6 ef7a9c3037 ea68638141 bfcfb1b11b 344bedde24 c21c5e0c41 9e93220549 993b942371 1460642371 4396d42371 dd8ea42371 aaeab60977 bb878e2ef2 e89bbe0c41 c633d20549 3bcc2cea18 c55c411892 4e80e7e4b6 423d834ff3 91ce1163aa 5407361851
evidence:
  case configure:
    from: suite
    checksum: eae167b4
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283861836"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798283861867"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283861867}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283861867"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283861867}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283861867"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283861867}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283861867"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283861867}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798283861907"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798283861907}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283861907"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798283861907}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283861944"'}
      reply: {data: {id: billing, last_modified: 1798283861944, deleted: true}}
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
  case confirm-delete:
    from: suite
    checksum: eee8e05e
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283862576"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798283862609"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862609}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862609"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862609}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862609"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862609}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862636"'}
      reply: {data: {id: billing, last_modified: 1798283862636, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: 23786e4a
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
      reply_headers: {etag: '"1798283861706"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283861706}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283861706"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798283861706}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283861836"'}
      reply: {data: {id: billing, last_modified: 1798283861836, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create-route:
    from: suite
    checksum: ada47bfe
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283861944"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798283862025"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862025}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862025"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862025}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283860816"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283862140"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: search, config: billing}}
      status: 201
      reply_headers: {etag: '"1798283862157"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: fec52b2e-54cb-4b5f-998c-7804ad048c38
          last_modified: 1798283862157
    - request: GET /collections/routes/records/fec52b2e-54cb-4b5f-998c-7804ad048c38
      status: 200
      reply_headers: {etag: '"1798283862157"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: fec52b2e-54cb-4b5f-998c-7804ad048c38
          last_modified: 1798283862157
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862025"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862025}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283862157"'}
      reply:
        data:
        - name: search
          config: billing
          id: fec52b2e-54cb-4b5f-998c-7804ad048c38
          last_modified: 1798283862157
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862025"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862025}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283862157"'}
      reply:
        data:
        - name: search
          config: billing
          id: fec52b2e-54cb-4b5f-998c-7804ad048c38
          last_modified: 1798283862157
    - request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798283862202"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1
          last_modified: 1798283862202
    - request: GET /collections/routes/records/a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1
      status: 200
      reply_headers: {etag: '"1798283862202"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1
          last_modified: 1798283862202
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862025"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862025}
    - request: DELETE /collections/routes/records/a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1
      status: 200
      reply_headers: {etag: '"1798283862554"'}
      reply:
        data: {id: a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1, last_modified: 1798283862554, deleted: true}
    - request: GET /collections/routes/records/a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: a4d9da47-f5e8-473f-b2c7-d4cbd20b48b1, resource_name: record}
    - request: DELETE /collections/routes/records/fec52b2e-54cb-4b5f-998c-7804ad048c38
      status: 200
      reply_headers: {etag: '"1798283862566"'}
      reply:
        data: {id: fec52b2e-54cb-4b5f-998c-7804ad048c38, last_modified: 1798283862566, deleted: true}
    - request: GET /collections/routes/records/fec52b2e-54cb-4b5f-998c-7804ad048c38
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: fec52b2e-54cb-4b5f-998c-7804ad048c38, resource_name: record}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862576"'}
      reply: {data: {id: billing, last_modified: 1798283862576, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case vague-user:
    from: suite
    checksum: 7aa179a1
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283862636"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798283862675"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862675}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862675"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862675}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862675"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862675}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862675"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798283862675}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798283862726"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798283862726}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862726"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798283862726}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798283862767"'}
      reply: {data: {id: billing, last_modified: 1798283862767, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 3306afcf
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283860803"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283860803"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-608550d6
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-608550d6, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283860803"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-888e048f
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283861573"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-888e048f, last_modified: 1798283861573}
    - request: GET /collections/configs/records/replayeval-888e048f
      status: 200
      reply_headers: {etag: '"1798283861573"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-888e048f, last_modified: 1798283861573}
    - request: GET /collections/configs/records/replayeval-888e048f
      status: 200
      reply_headers: {etag: '"1798283861573"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-888e048f, last_modified: 1798283861573}
    - request: DELETE /collections/configs/records/replayeval-888e048f
      status: 200
      reply_headers: {etag: '"1798283861592"'}
      reply: {data: {id: replayeval-888e048f, last_modified: 1798283861592, deleted: true}}
    - request: GET /collections/configs/records/replayeval-888e048f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-888e048f, resource_name: record}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283861592"'}
      reply: {data: []}
    - request: PUT /collections/configs/records/replayeval-acbcad88
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283861612"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-acbcad88, last_modified: 1798283861612}
    - request: GET /collections/configs/records/replayeval-acbcad88
      status: 200
      reply_headers: {etag: '"1798283861612"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-acbcad88, last_modified: 1798283861612}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283861612"'}
      reply: {data: [{id: replayeval-acbcad88, last_modified: 1798283861612}]}
    - request: PUT /collections/configs/records/replayeval-b971df75
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283861633"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b971df75, last_modified: 1798283861633}
    - request: GET /collections/configs/records/replayeval-b971df75
      status: 200
      reply_headers: {etag: '"1798283861633"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-b971df75, last_modified: 1798283861633}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283861633"'}
      reply:
        data:
        - {id: replayeval-b971df75, last_modified: 1798283861633}
        - {id: replayeval-acbcad88, last_modified: 1798283861612}
    - request: PUT /collections/configs/records/replayeval-62a66ba7
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798283861649"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-62a66ba7, last_modified: 1798283861649}
    - request: GET /collections/configs/records/replayeval-62a66ba7
      status: 200
      reply_headers: {etag: '"1798283861649"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-62a66ba7, last_modified: 1798283861649}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798283861649"'}
      reply:
        data:
        - {id: replayeval-62a66ba7, last_modified: 1798283861649}
        - {id: replayeval-b971df75, last_modified: 1798283861633}
        - {id: replayeval-acbcad88, last_modified: 1798283861612}
    - request: DELETE /collections/configs/records/replayeval-62a66ba7
      status: 200
      reply_headers: {etag: '"1798283861664"'}
      reply: {data: {id: replayeval-62a66ba7, last_modified: 1798283861664, deleted: true}}
    - request: GET /collections/configs/records/replayeval-62a66ba7
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-62a66ba7, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-b971df75
      status: 200
      reply_headers: {etag: '"1798283861676"'}
      reply: {data: {id: replayeval-b971df75, last_modified: 1798283861676, deleted: true}}
    - request: GET /collections/configs/records/replayeval-b971df75
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-b971df75, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-acbcad88
      status: 200
      reply_headers: {etag: '"1798283861686"'}
      reply: {data: {id: replayeval-acbcad88, last_modified: 1798283861686, deleted: true}}
    - request: GET /collections/configs/records/replayeval-acbcad88
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-acbcad88, resource_name: record}
  check routes:
    from: suite
    checksum: e75244e1
    exchanges:
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283860816"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283860816"'}
      reply: {data: []}
    - request: GET /collections/routes/records/replayeval-8cf3f3e4
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-8cf3f3e4, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283860816"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-2021575c}}
      status: 201
      reply_headers: {etag: '"1798283862053"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-2021575c
          id: fbeebc35-d072-4082-8c0b-9fb699d868db
          last_modified: 1798283862053
    - request: GET /collections/routes/records/fbeebc35-d072-4082-8c0b-9fb699d868db
      status: 200
      reply_headers: {etag: '"1798283862053"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-2021575c
          id: fbeebc35-d072-4082-8c0b-9fb699d868db
          last_modified: 1798283862053
    - request: GET /collections/routes/records/fbeebc35-d072-4082-8c0b-9fb699d868db
      status: 200
      reply_headers: {etag: '"1798283862053"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-2021575c
          id: fbeebc35-d072-4082-8c0b-9fb699d868db
          last_modified: 1798283862053
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283862053"'}
      reply:
        data:
        - name: replayeval-2021575c
          id: fbeebc35-d072-4082-8c0b-9fb699d868db
          last_modified: 1798283862053
    - request: DELETE /collections/routes/records/fbeebc35-d072-4082-8c0b-9fb699d868db
      status: 200
      reply_headers: {etag: '"1798283862069"'}
      reply:
        data: {id: fbeebc35-d072-4082-8c0b-9fb699d868db, last_modified: 1798283862069, deleted: true}
    - request: GET /collections/routes/records/fbeebc35-d072-4082-8c0b-9fb699d868db
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: fbeebc35-d072-4082-8c0b-9fb699d868db, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283862069"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-8d5d3d3c}}
      status: 201
      reply_headers: {etag: '"1798283862082"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-8d5d3d3c
          id: a5097cae-db8a-40f6-8471-c8bc57e123ed
          last_modified: 1798283862082
    - request: GET /collections/routes/records/a5097cae-db8a-40f6-8471-c8bc57e123ed
      status: 200
      reply_headers: {etag: '"1798283862082"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-8d5d3d3c
          id: a5097cae-db8a-40f6-8471-c8bc57e123ed
          last_modified: 1798283862082
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283862082"'}
      reply:
        data:
        - name: replayeval-8d5d3d3c
          id: a5097cae-db8a-40f6-8471-c8bc57e123ed
          last_modified: 1798283862082
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-d365989d}}
      status: 201
      reply_headers: {etag: '"1798283862096"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-d365989d
          id: ef6f4ccc-4c34-4b8f-adf7-1159da700dc0
          last_modified: 1798283862096
    - request: GET /collections/routes/records/ef6f4ccc-4c34-4b8f-adf7-1159da700dc0
      status: 200
      reply_headers: {etag: '"1798283862096"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-d365989d
          id: ef6f4ccc-4c34-4b8f-adf7-1159da700dc0
          last_modified: 1798283862096
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283862096"'}
      reply:
        data:
        - name: replayeval-d365989d
          id: ef6f4ccc-4c34-4b8f-adf7-1159da700dc0
          last_modified: 1798283862096
        - name: replayeval-8d5d3d3c
          id: a5097cae-db8a-40f6-8471-c8bc57e123ed
          last_modified: 1798283862082
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-82d9a798}}
      status: 201
      reply_headers: {etag: '"1798283862111"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-82d9a798
          id: 352a38a2-a497-4938-96a3-86926c45eb04
          last_modified: 1798283862111
    - request: GET /collections/routes/records/352a38a2-a497-4938-96a3-86926c45eb04
      status: 200
      reply_headers: {etag: '"1798283862111"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-82d9a798
          id: 352a38a2-a497-4938-96a3-86926c45eb04
          last_modified: 1798283862111
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798283862111"'}
      reply:
        data:
        - name: replayeval-82d9a798
          id: 352a38a2-a497-4938-96a3-86926c45eb04
          last_modified: 1798283862111
        - name: replayeval-d365989d
          id: ef6f4ccc-4c34-4b8f-adf7-1159da700dc0
          last_modified: 1798283862096
        - name: replayeval-8d5d3d3c
          id: a5097cae-db8a-40f6-8471-c8bc57e123ed
          last_modified: 1798283862082
    - request: DELETE /collections/routes/records/352a38a2-a497-4938-96a3-86926c45eb04
      status: 200
      reply_headers: {etag: '"1798283862123"'}
      reply:
        data: {id: 352a38a2-a497-4938-96a3-86926c45eb04, last_modified: 1798283862123, deleted: true}
    - request: GET /collections/routes/records/352a38a2-a497-4938-96a3-86926c45eb04
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 352a38a2-a497-4938-96a3-86926c45eb04, resource_name: record}
    - request: DELETE /collections/routes/records/ef6f4ccc-4c34-4b8f-adf7-1159da700dc0
      status: 200
      reply_headers: {etag: '"1798283862131"'}
      reply:
        data: {id: ef6f4ccc-4c34-4b8f-adf7-1159da700dc0, last_modified: 1798283862131, deleted: true}
    - request: GET /collections/routes/records/ef6f4ccc-4c34-4b8f-adf7-1159da700dc0
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: ef6f4ccc-4c34-4b8f-adf7-1159da700dc0, resource_name: record}
    - request: DELETE /collections/routes/records/a5097cae-db8a-40f6-8471-c8bc57e123ed
      status: 200
      reply_headers: {etag: '"1798283862140"'}
      reply:
        data: {id: a5097cae-db8a-40f6-8471-c8bc57e123ed, last_modified: 1798283862140, deleted: true}
    - request: GET /collections/routes/records/a5097cae-db8a-40f6-8471-c8bc57e123ed
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: a5097cae-db8a-40f6-8471-c8bc57e123ed, resource_name: record}
