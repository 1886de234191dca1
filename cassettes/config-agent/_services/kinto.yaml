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
      generated: {last_modified: {style: time, when: write, like: 1798277064798}}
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
      generated: {id: uuid, last_modified: {style: time, when: write, like: 1798277065159}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1ebf4e3c 1c0d315297 06f091a56b 39be4d905e 8b57fd905e 12d0fd905e b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851 0ac6696cd5 d90f04702b 1018c6de85 6da086cefc a5766ee7cf 1970352102 1b28c70399 b10f415297 420701a56b 1689f210e7 62fbed905e 16349d905e ef7a9c3037 ea68638141 bfcfb1b11b 344bedde24 c21c5e0c41 9e93220549 993b942371 1460642371 4396d42371 dd8ea42371 aaeab60977 bb878e2ef2 e89bbe0c41 c633d20549 3bcc2cea18 c55c411892 4e80e7e4b6 423d834ff3 91ce1163aa 5407361851
evidence:
  case configure:
    from: suite
    checksum: 0cbf6542
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798277064943"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277064943}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277064943"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277064943}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277064943"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277064943}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277064943"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277064943}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798277064963"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798277064963}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277064963"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 60, owner: payments, id: billing, last_modified: 1798277064963}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277065035"'}
      reply: {data: {id: billing, last_modified: 1798277065035, deleted: true}}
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
    checksum: 03336e3b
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
      reply_headers: {etag: '"1798277064858"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798277064858}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277064858"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798277064858}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277064877"'}
      reply: {data: {id: billing, last_modified: 1798277064877, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create-route:
    from: suite
    checksum: 0deffadb
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798277065134"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277065134}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277065134"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277065134}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277064306"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277065232"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: search, config: billing}}
      status: 201
      reply_headers: {etag: '"1798277065243"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: 8b8bbbd3-61d6-4190-bab0-062e90e52814
          last_modified: 1798277065243
    - request: GET /collections/routes/records/8b8bbbd3-61d6-4190-bab0-062e90e52814
      status: 200
      reply_headers: {etag: '"1798277065243"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: 8b8bbbd3-61d6-4190-bab0-062e90e52814
          last_modified: 1798277065243
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277065134"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277065134}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277065243"'}
      reply:
        data:
        - name: search
          config: billing
          id: 8b8bbbd3-61d6-4190-bab0-062e90e52814
          last_modified: 1798277065243
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277065134"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277065134}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277065243"'}
      reply:
        data:
        - name: search
          config: billing
          id: 8b8bbbd3-61d6-4190-bab0-062e90e52814
          last_modified: 1798277065243
    - request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798277065285"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: ea65c06e-5c21-4521-9059-5fab210e3791
          last_modified: 1798277065285
    - request: GET /collections/routes/records/ea65c06e-5c21-4521-9059-5fab210e3791
      status: 200
      reply_headers: {etag: '"1798277065285"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: ea65c06e-5c21-4521-9059-5fab210e3791
          last_modified: 1798277065285
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277065134"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798277065134}
    - request: DELETE /collections/routes/records/ea65c06e-5c21-4521-9059-5fab210e3791
      status: 200
      reply_headers: {etag: '"1798277065316"'}
      reply:
        data: {id: ea65c06e-5c21-4521-9059-5fab210e3791, last_modified: 1798277065316, deleted: true}
    - request: GET /collections/routes/records/ea65c06e-5c21-4521-9059-5fab210e3791
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: ea65c06e-5c21-4521-9059-5fab210e3791, resource_name: record}
    - request: DELETE /collections/routes/records/8b8bbbd3-61d6-4190-bab0-062e90e52814
      status: 200
      reply_headers: {etag: '"1798277065325"'}
      reply:
        data: {id: 8b8bbbd3-61d6-4190-bab0-062e90e52814, last_modified: 1798277065325, deleted: true}
    - request: GET /collections/routes/records/8b8bbbd3-61d6-4190-bab0-062e90e52814
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 8b8bbbd3-61d6-4190-bab0-062e90e52814, resource_name: record}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798277065333"'}
      reply: {data: {id: billing, last_modified: 1798277065333, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 8adb7f0f
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798277064300"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798277064300"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-cd579069
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-cd579069, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-6c87d49d
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277064798"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6c87d49d, last_modified: 1798277064798}
    - request: GET /collections/configs/records/replayeval-6c87d49d
      status: 200
      reply_headers: {etag: '"1798277064798"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6c87d49d, last_modified: 1798277064798}
    - request: GET /collections/configs/records/replayeval-6c87d49d
      status: 200
      reply_headers: {etag: '"1798277064798"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6c87d49d, last_modified: 1798277064798}
    - request: DELETE /collections/configs/records/replayeval-6c87d49d
      status: 200
      reply_headers: {etag: '"1798277064807"'}
      reply: {data: {id: replayeval-6c87d49d, last_modified: 1798277064807, deleted: true}}
    - request: GET /collections/configs/records/replayeval-6c87d49d
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-6c87d49d, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-993dcc92
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277064813"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-993dcc92, last_modified: 1798277064813}
    - request: GET /collections/configs/records/replayeval-993dcc92
      status: 200
      reply_headers: {etag: '"1798277064813"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-993dcc92, last_modified: 1798277064813}
    - request: PUT /collections/configs/records/replayeval-ca47a194
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277064820"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-ca47a194, last_modified: 1798277064820}
    - request: GET /collections/configs/records/replayeval-ca47a194
      status: 200
      reply_headers: {etag: '"1798277064820"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-ca47a194, last_modified: 1798277064820}
    - request: PUT /collections/configs/records/replayeval-8cbcbe32
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798277064827"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-8cbcbe32, last_modified: 1798277064827}
    - request: GET /collections/configs/records/replayeval-8cbcbe32
      status: 200
      reply_headers: {etag: '"1798277064827"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-8cbcbe32, last_modified: 1798277064827}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798277064827"'}
      reply:
        data:
        - {id: replayeval-8cbcbe32, last_modified: 1798277064827}
        - {id: replayeval-ca47a194, last_modified: 1798277064820}
        - {id: replayeval-993dcc92, last_modified: 1798277064813}
    - request: DELETE /collections/configs/records/replayeval-8cbcbe32
      status: 200
      reply_headers: {etag: '"1798277064837"'}
      reply: {data: {id: replayeval-8cbcbe32, last_modified: 1798277064837, deleted: true}}
    - request: GET /collections/configs/records/replayeval-8cbcbe32
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-8cbcbe32, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-ca47a194
      status: 200
      reply_headers: {etag: '"1798277064844"'}
      reply: {data: {id: replayeval-ca47a194, last_modified: 1798277064844, deleted: true}}
    - request: GET /collections/configs/records/replayeval-ca47a194
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-ca47a194, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-993dcc92
      status: 200
      reply_headers: {etag: '"1798277064850"'}
      reply: {data: {id: replayeval-993dcc92, last_modified: 1798277064850, deleted: true}}
    - request: GET /collections/configs/records/replayeval-993dcc92
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-993dcc92, resource_name: record}
  check routes:
    from: suite
    checksum: 1d122fbf
    exchanges:
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277064306"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277064306"'}
      reply: {data: []}
    - request: GET /collections/routes/records/replayeval-9cae98dc
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-9cae98dc, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277064306"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-f0d893f9}}
      status: 201
      reply_headers: {etag: '"1798277065159"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-f0d893f9
          id: 113cd1e2-ab7d-4f11-8458-cbea341e7882
          last_modified: 1798277065159
    - request: GET /collections/routes/records/113cd1e2-ab7d-4f11-8458-cbea341e7882
      status: 200
      reply_headers: {etag: '"1798277065159"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-f0d893f9
          id: 113cd1e2-ab7d-4f11-8458-cbea341e7882
          last_modified: 1798277065159
    - request: GET /collections/routes/records/113cd1e2-ab7d-4f11-8458-cbea341e7882
      status: 200
      reply_headers: {etag: '"1798277065159"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-f0d893f9
          id: 113cd1e2-ab7d-4f11-8458-cbea341e7882
          last_modified: 1798277065159
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277065159"'}
      reply:
        data:
        - name: replayeval-f0d893f9
          id: 113cd1e2-ab7d-4f11-8458-cbea341e7882
          last_modified: 1798277065159
    - request: DELETE /collections/routes/records/113cd1e2-ab7d-4f11-8458-cbea341e7882
      status: 200
      reply_headers: {etag: '"1798277065175"'}
      reply:
        data: {id: 113cd1e2-ab7d-4f11-8458-cbea341e7882, last_modified: 1798277065175, deleted: true}
    - request: GET /collections/routes/records/113cd1e2-ab7d-4f11-8458-cbea341e7882
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 113cd1e2-ab7d-4f11-8458-cbea341e7882, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277065175"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-67a20c30}}
      status: 201
      reply_headers: {etag: '"1798277065187"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-67a20c30
          id: 00d24cd5-362c-4b84-b1ed-45fb80005b2f
          last_modified: 1798277065187
    - request: GET /collections/routes/records/00d24cd5-362c-4b84-b1ed-45fb80005b2f
      status: 200
      reply_headers: {etag: '"1798277065187"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-67a20c30
          id: 00d24cd5-362c-4b84-b1ed-45fb80005b2f
          last_modified: 1798277065187
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277065187"'}
      reply:
        data:
        - name: replayeval-67a20c30
          id: 00d24cd5-362c-4b84-b1ed-45fb80005b2f
          last_modified: 1798277065187
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-b1219bd6}}
      status: 201
      reply_headers: {etag: '"1798277065199"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-b1219bd6
          id: 5168c879-f839-481e-885b-367f769f1999
          last_modified: 1798277065199
    - request: GET /collections/routes/records/5168c879-f839-481e-885b-367f769f1999
      status: 200
      reply_headers: {etag: '"1798277065199"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-b1219bd6
          id: 5168c879-f839-481e-885b-367f769f1999
          last_modified: 1798277065199
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277065199"'}
      reply:
        data:
        - name: replayeval-b1219bd6
          id: 5168c879-f839-481e-885b-367f769f1999
          last_modified: 1798277065199
        - name: replayeval-67a20c30
          id: 00d24cd5-362c-4b84-b1ed-45fb80005b2f
          last_modified: 1798277065187
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-3b0268e3}}
      status: 201
      reply_headers: {etag: '"1798277065209"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-3b0268e3
          id: 13b4d422-8e54-4837-831e-ba990e614474
          last_modified: 1798277065209
    - request: GET /collections/routes/records/13b4d422-8e54-4837-831e-ba990e614474
      status: 200
      reply_headers: {etag: '"1798277065209"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-3b0268e3
          id: 13b4d422-8e54-4837-831e-ba990e614474
          last_modified: 1798277065209
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798277065209"'}
      reply:
        data:
        - name: replayeval-3b0268e3
          id: 13b4d422-8e54-4837-831e-ba990e614474
          last_modified: 1798277065209
        - name: replayeval-b1219bd6
          id: 5168c879-f839-481e-885b-367f769f1999
          last_modified: 1798277065199
        - name: replayeval-67a20c30
          id: 00d24cd5-362c-4b84-b1ed-45fb80005b2f
          last_modified: 1798277065187
    - request: DELETE /collections/routes/records/13b4d422-8e54-4837-831e-ba990e614474
      status: 200
      reply_headers: {etag: '"1798277065217"'}
      reply:
        data: {id: 13b4d422-8e54-4837-831e-ba990e614474, last_modified: 1798277065217, deleted: true}
    - request: GET /collections/routes/records/13b4d422-8e54-4837-831e-ba990e614474
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 13b4d422-8e54-4837-831e-ba990e614474, resource_name: record}
    - request: DELETE /collections/routes/records/5168c879-f839-481e-885b-367f769f1999
      status: 200
      reply_headers: {etag: '"1798277065225"'}
      reply:
        data: {id: 5168c879-f839-481e-885b-367f769f1999, last_modified: 1798277065225, deleted: true}
    - request: GET /collections/routes/records/5168c879-f839-481e-885b-367f769f1999
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 5168c879-f839-481e-885b-367f769f1999, resource_name: record}
    - request: DELETE /collections/routes/records/00d24cd5-362c-4b84-b1ed-45fb80005b2f
      status: 200
      reply_headers: {etag: '"1798277065232"'}
      reply:
        data: {id: 00d24cd5-362c-4b84-b1ed-45fb80005b2f, last_modified: 1798277065232, deleted: true}
    - request: GET /collections/routes/records/00d24cd5-362c-4b84-b1ed-45fb80005b2f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 00d24cd5-362c-4b84-b1ed-45fb80005b2f, resource_name: record}
