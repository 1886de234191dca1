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
      generated: {last_modified: {style: time, when: write, like: 1798278911239}}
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
      generated: {id: uuid, last_modified: {style: time, when: write, like: 1798278911563}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb26ea6 1c0d315297 06f091a56b 39be4d905e 8b57fd905e 12d0fd905e b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851 0ac6696cd5 d90f04702b 1018c6de85 6da086cefc a5766ee7cf 1970352102 1b28ceaba5 b10f415297 420701a56b 1689f210e7 62fbed905e 16349d905e ef7a9c3037 ea68638141 bfcfb1b11b 344bedde24 c21c5e0c41 9e93220549 993b942371 1460642371 4396d42371 dd8ea42371 aaeab60977 bb878e2ef2 e89bbe0c41 c633d20549 3bcc2cea18 c55c411892 4e80e7e4b6 423d834ff3 91ce1163aa 5407361851
evidence:
  case configure:
    from: suite
    checksum: c82ad217
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798278911422"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911422}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911422"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911422}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911422"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911422}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911422"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911422}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798278911453"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798278911453}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911453"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798278911453}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911476"'}
      reply: {data: {id: billing, last_modified: 1798278911476, deleted: true}}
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
    checksum: f9bdff1c
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798278911883"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911883}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911883"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911883}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911883"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911883}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911904"'}
      reply: {data: {id: billing, last_modified: 1798278911904, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: 4d47b1f6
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
      reply_headers: {etag: '"1798278911325"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798278911325}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911325"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798278911325}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911402"'}
      reply: {data: {id: billing, last_modified: 1798278911402, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create-route:
    from: suite
    checksum: 2d4d2172
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798278911534"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911534}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911534"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911534}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278910227"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278911627"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: search, config: billing}}
      status: 201
      reply_headers: {etag: '"1798278911636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: a2f45709-d253-49ab-9d75-49aa41521722
          last_modified: 1798278911636
    - request: GET /collections/routes/records/a2f45709-d253-49ab-9d75-49aa41521722
      status: 200
      reply_headers: {etag: '"1798278911636"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: a2f45709-d253-49ab-9d75-49aa41521722
          last_modified: 1798278911636
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911534"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911534}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278911636"'}
      reply:
        data:
        - name: search
          config: billing
          id: a2f45709-d253-49ab-9d75-49aa41521722
          last_modified: 1798278911636
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911534"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911534}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278911636"'}
      reply:
        data:
        - name: search
          config: billing
          id: a2f45709-d253-49ab-9d75-49aa41521722
          last_modified: 1798278911636
    - request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798278911667"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: 44837519-da29-4254-a9f3-59dfeea2914f
          last_modified: 1798278911667
    - request: GET /collections/routes/records/44837519-da29-4254-a9f3-59dfeea2914f
      status: 200
      reply_headers: {etag: '"1798278911667"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: 44837519-da29-4254-a9f3-59dfeea2914f
          last_modified: 1798278911667
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911534"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911534}
    - request: DELETE /collections/routes/records/44837519-da29-4254-a9f3-59dfeea2914f
      status: 200
      reply_headers: {etag: '"1798278911841"'}
      reply:
        data: {id: 44837519-da29-4254-a9f3-59dfeea2914f, last_modified: 1798278911841, deleted: true}
    - request: GET /collections/routes/records/44837519-da29-4254-a9f3-59dfeea2914f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 44837519-da29-4254-a9f3-59dfeea2914f, resource_name: record}
    - request: DELETE /collections/routes/records/a2f45709-d253-49ab-9d75-49aa41521722
      status: 200
      reply_headers: {etag: '"1798278911850"'}
      reply:
        data: {id: a2f45709-d253-49ab-9d75-49aa41521722, last_modified: 1798278911850, deleted: true}
    - request: GET /collections/routes/records/a2f45709-d253-49ab-9d75-49aa41521722
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: a2f45709-d253-49ab-9d75-49aa41521722, resource_name: record}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911858"'}
      reply: {data: {id: billing, last_modified: 1798278911858, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case vague-user:
    from: suite
    checksum: 6cfda0b2
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798278911937"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911937}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911937"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911937}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911937"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911937}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278911937"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798278911937}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798278912004"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798278912004}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278912004"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798278912004}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798278912037"'}
      reply: {data: {id: billing, last_modified: 1798278912037, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: a8b14cf1
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798278910212"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798278910212"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-9ee7fc6e
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-9ee7fc6e, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-d4889d43
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798278911239"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-d4889d43, last_modified: 1798278911239}
    - request: GET /collections/configs/records/replayeval-d4889d43
      status: 200
      reply_headers: {etag: '"1798278911239"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-d4889d43, last_modified: 1798278911239}
    - request: GET /collections/configs/records/replayeval-d4889d43
      status: 200
      reply_headers: {etag: '"1798278911239"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-d4889d43, last_modified: 1798278911239}
    - request: DELETE /collections/configs/records/replayeval-d4889d43
      status: 200
      reply_headers: {etag: '"1798278911252"'}
      reply: {data: {id: replayeval-d4889d43, last_modified: 1798278911252, deleted: true}}
    - request: GET /collections/configs/records/replayeval-d4889d43
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-d4889d43, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-d3b17535
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798278911261"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-d3b17535, last_modified: 1798278911261}
    - request: GET /collections/configs/records/replayeval-d3b17535
      status: 200
      reply_headers: {etag: '"1798278911261"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-d3b17535, last_modified: 1798278911261}
    - request: PUT /collections/configs/records/replayeval-e00f1a2e
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798278911269"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-e00f1a2e, last_modified: 1798278911269}
    - request: GET /collections/configs/records/replayeval-e00f1a2e
      status: 200
      reply_headers: {etag: '"1798278911269"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-e00f1a2e, last_modified: 1798278911269}
    - request: PUT /collections/configs/records/replayeval-63374c3c
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798278911283"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-63374c3c, last_modified: 1798278911283}
    - request: GET /collections/configs/records/replayeval-63374c3c
      status: 200
      reply_headers: {etag: '"1798278911283"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-63374c3c, last_modified: 1798278911283}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798278911283"'}
      reply:
        data:
        - {id: replayeval-63374c3c, last_modified: 1798278911283}
        - {id: replayeval-e00f1a2e, last_modified: 1798278911269}
        - {id: replayeval-d3b17535, last_modified: 1798278911261}
    - request: DELETE /collections/configs/records/replayeval-63374c3c
      status: 200
      reply_headers: {etag: '"1798278911299"'}
      reply: {data: {id: replayeval-63374c3c, last_modified: 1798278911299, deleted: true}}
    - request: GET /collections/configs/records/replayeval-63374c3c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-63374c3c, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-e00f1a2e
      status: 200
      reply_headers: {etag: '"1798278911307"'}
      reply: {data: {id: replayeval-e00f1a2e, last_modified: 1798278911307, deleted: true}}
    - request: GET /collections/configs/records/replayeval-e00f1a2e
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-e00f1a2e, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-d3b17535
      status: 200
      reply_headers: {etag: '"1798278911317"'}
      reply: {data: {id: replayeval-d3b17535, last_modified: 1798278911317, deleted: true}}
    - request: GET /collections/configs/records/replayeval-d3b17535
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-d3b17535, resource_name: record}
  check routes:
    from: suite
    checksum: 177f3bbe
    exchanges:
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278910227"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278910227"'}
      reply: {data: []}
    - request: GET /collections/routes/records/replayeval-dc8173c7
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-dc8173c7, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278910227"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-4fd89f25}}
      status: 201
      reply_headers: {etag: '"1798278911563"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-4fd89f25
          id: fd7f8721-895a-4830-8c8c-715e5147fd71
          last_modified: 1798278911563
    - request: GET /collections/routes/records/fd7f8721-895a-4830-8c8c-715e5147fd71
      status: 200
      reply_headers: {etag: '"1798278911563"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-4fd89f25
          id: fd7f8721-895a-4830-8c8c-715e5147fd71
          last_modified: 1798278911563
    - request: GET /collections/routes/records/fd7f8721-895a-4830-8c8c-715e5147fd71
      status: 200
      reply_headers: {etag: '"1798278911563"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-4fd89f25
          id: fd7f8721-895a-4830-8c8c-715e5147fd71
          last_modified: 1798278911563
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278911563"'}
      reply:
        data:
        - name: replayeval-4fd89f25
          id: fd7f8721-895a-4830-8c8c-715e5147fd71
          last_modified: 1798278911563
    - request: DELETE /collections/routes/records/fd7f8721-895a-4830-8c8c-715e5147fd71
      status: 200
      reply_headers: {etag: '"1798278911578"'}
      reply:
        data: {id: fd7f8721-895a-4830-8c8c-715e5147fd71, last_modified: 1798278911578, deleted: true}
    - request: GET /collections/routes/records/fd7f8721-895a-4830-8c8c-715e5147fd71
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: fd7f8721-895a-4830-8c8c-715e5147fd71, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278911578"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-5ed1be9f}}
      status: 201
      reply_headers: {etag: '"1798278911588"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-5ed1be9f
          id: 7490aa8e-9dd6-452d-ab06-ad0c356a58ad
          last_modified: 1798278911588
    - request: GET /collections/routes/records/7490aa8e-9dd6-452d-ab06-ad0c356a58ad
      status: 200
      reply_headers: {etag: '"1798278911588"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-5ed1be9f
          id: 7490aa8e-9dd6-452d-ab06-ad0c356a58ad
          last_modified: 1798278911588
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278911588"'}
      reply:
        data:
        - name: replayeval-5ed1be9f
          id: 7490aa8e-9dd6-452d-ab06-ad0c356a58ad
          last_modified: 1798278911588
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-853fd63b}}
      status: 201
      reply_headers: {etag: '"1798278911598"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-853fd63b
          id: 221c7ad1-731f-422d-817c-3c1cbf170a88
          last_modified: 1798278911598
    - request: GET /collections/routes/records/221c7ad1-731f-422d-817c-3c1cbf170a88
      status: 200
      reply_headers: {etag: '"1798278911598"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-853fd63b
          id: 221c7ad1-731f-422d-817c-3c1cbf170a88
          last_modified: 1798278911598
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278911598"'}
      reply:
        data:
        - name: replayeval-853fd63b
          id: 221c7ad1-731f-422d-817c-3c1cbf170a88
          last_modified: 1798278911598
        - name: replayeval-5ed1be9f
          id: 7490aa8e-9dd6-452d-ab06-ad0c356a58ad
          last_modified: 1798278911588
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-01aea3c8}}
      status: 201
      reply_headers: {etag: '"1798278911607"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-01aea3c8
          id: 04755ec8-c5a9-40b4-a37e-4a2a876df5d1
          last_modified: 1798278911607
    - request: GET /collections/routes/records/04755ec8-c5a9-40b4-a37e-4a2a876df5d1
      status: 200
      reply_headers: {etag: '"1798278911607"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-01aea3c8
          id: 04755ec8-c5a9-40b4-a37e-4a2a876df5d1
          last_modified: 1798278911607
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798278911607"'}
      reply:
        data:
        - name: replayeval-01aea3c8
          id: 04755ec8-c5a9-40b4-a37e-4a2a876df5d1
          last_modified: 1798278911607
        - name: replayeval-853fd63b
          id: 221c7ad1-731f-422d-817c-3c1cbf170a88
          last_modified: 1798278911598
        - name: replayeval-5ed1be9f
          id: 7490aa8e-9dd6-452d-ab06-ad0c356a58ad
          last_modified: 1798278911588
    - request: DELETE /collections/routes/records/04755ec8-c5a9-40b4-a37e-4a2a876df5d1
      status: 200
      reply_headers: {etag: '"1798278911615"'}
      reply:
        data: {id: 04755ec8-c5a9-40b4-a37e-4a2a876df5d1, last_modified: 1798278911615, deleted: true}
    - request: GET /collections/routes/records/04755ec8-c5a9-40b4-a37e-4a2a876df5d1
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 04755ec8-c5a9-40b4-a37e-4a2a876df5d1, resource_name: record}
    - request: DELETE /collections/routes/records/221c7ad1-731f-422d-817c-3c1cbf170a88
      status: 200
      reply_headers: {etag: '"1798278911621"'}
      reply:
        data: {id: 221c7ad1-731f-422d-817c-3c1cbf170a88, last_modified: 1798278911621, deleted: true}
    - request: GET /collections/routes/records/221c7ad1-731f-422d-817c-3c1cbf170a88
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 221c7ad1-731f-422d-817c-3c1cbf170a88, resource_name: record}
    - request: DELETE /collections/routes/records/7490aa8e-9dd6-452d-ab06-ad0c356a58ad
      status: 200
      reply_headers: {etag: '"1798278911627"'}
      reply:
        data: {id: 7490aa8e-9dd6-452d-ab06-ad0c356a58ad, last_modified: 1798278911627, deleted: true}
    - request: GET /collections/routes/records/7490aa8e-9dd6-452d-ab06-ad0c356a58ad
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 7490aa8e-9dd6-452d-ab06-ad0c356a58ad, resource_name: record}
