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
      generated: {last_modified: {style: time, when: write, like: 1798206067228}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb5139d 1c0d315297 06f091a56b 39be4d905e 12d0fd905e b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case configure:
    from: suite
    checksum: 191f1f02
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206067624"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206067624}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206067624"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206067624}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206067624"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206067624}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206067624"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206067624}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798206068100"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798206068100}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206068100"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798206068100}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206068456"'}
      reply: {data: {id: billing, last_modified: 1798206068456, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case create:
    from: suite
    checksum: '33069017'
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
      reply_headers: {etag: '"1798206067329"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206067329}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206067329"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798206067329}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798206067451"'}
      reply: {data: {id: billing, last_modified: 1798206067451, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: 0a6fa52f
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206066820"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206066820"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-b6cfd866
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-b6cfd866, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-47b49d55
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206067228"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-47b49d55, last_modified: 1798206067228}
    - request: GET /collections/configs/records/replayeval-47b49d55
      status: 200
      reply_headers: {etag: '"1798206067228"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-47b49d55, last_modified: 1798206067228}
    - request: GET /collections/configs/records/replayeval-47b49d55
      status: 200
      reply_headers: {etag: '"1798206067228"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-47b49d55, last_modified: 1798206067228}
    - request: DELETE /collections/configs/records/replayeval-47b49d55
      status: 200
      reply_headers: {etag: '"1798206067248"'}
      reply: {data: {id: replayeval-47b49d55, last_modified: 1798206067248, deleted: true}}
    - request: GET /collections/configs/records/replayeval-47b49d55
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-47b49d55, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-6c4f346c
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206067258"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6c4f346c, last_modified: 1798206067258}
    - request: GET /collections/configs/records/replayeval-6c4f346c
      status: 200
      reply_headers: {etag: '"1798206067258"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-6c4f346c, last_modified: 1798206067258}
    - request: PUT /collections/configs/records/replayeval-864e232f
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206067275"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-864e232f, last_modified: 1798206067275}
    - request: GET /collections/configs/records/replayeval-864e232f
      status: 200
      reply_headers: {etag: '"1798206067275"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-864e232f, last_modified: 1798206067275}
    - request: PUT /collections/configs/records/replayeval-4e70afe3
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798206067285"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-4e70afe3, last_modified: 1798206067285}
    - request: GET /collections/configs/records/replayeval-4e70afe3
      status: 200
      reply_headers: {etag: '"1798206067285"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-4e70afe3, last_modified: 1798206067285}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798206067285"'}
      reply:
        data:
        - {id: replayeval-4e70afe3, last_modified: 1798206067285}
        - {id: replayeval-864e232f, last_modified: 1798206067275}
        - {id: replayeval-6c4f346c, last_modified: 1798206067258}
    - request: DELETE /collections/configs/records/replayeval-4e70afe3
      status: 200
      reply_headers: {etag: '"1798206067299"'}
      reply: {data: {id: replayeval-4e70afe3, last_modified: 1798206067299, deleted: true}}
    - request: GET /collections/configs/records/replayeval-4e70afe3
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-4e70afe3, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-864e232f
      status: 200
      reply_headers: {etag: '"1798206067309"'}
      reply: {data: {id: replayeval-864e232f, last_modified: 1798206067309, deleted: true}}
    - request: GET /collections/configs/records/replayeval-864e232f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-864e232f, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-6c4f346c
      status: 200
      reply_headers: {etag: '"1798206067317"'}
      reply: {data: {id: replayeval-6c4f346c, last_modified: 1798206067317, deleted: true}}
    - request: GET /collections/configs/records/replayeval-6c4f346c
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-6c4f346c, resource_name: record}
