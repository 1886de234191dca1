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
      generated: {last_modified: {style: time, when: write, like: 1798204248891}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, owner: {}, timeout: {}}
      listing: {order: -last_modified}
      routes:
        GET item: {ok: ok, missing: missing}
        GET collection: {ok: list, empty: list, more: list, later: list}
        PUT item: {created: created}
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
      generated: {id: uuid, last_modified: {style: time, when: write, like: 1798204249058}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1ebb1f48 1c0d315297 06f091a56b 39be4d905e 8b57fd905e 12d0fd905e b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851 0ac6696cd5 d90f04702b 1018c6de85 6da086cefc a5766ee7cf 1970352102 1b28cee388 b10f415297 420701a56b 1689f210e7 62fbed905e 16349d905e ef7a9c3037 ea68638141 bfcfb1b11b 344bedde24 c21c5e0c41 9e93220549 993b942371 1460642371 4396d42371 dd8ea42371 aaeab60977 3bcc2cea18 c55c411892 4e80e7e4b6 423d834ff3 91ce1163aa 5407361851
evidence:
  case create-route:
    from: suite
    checksum: c474a862
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30, owner: payments}}
      status: 201
      reply_headers: {etag: '"1798204249013"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798204249013}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798204249013"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798204249013}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204248845"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204249189"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: search, config: billing}}
      status: 201
      reply_headers: {etag: '"1798204249213"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: be0ad0a4-ffd0-4606-91f3-417fcc5d964a
          last_modified: 1798204249213
    - request: GET /collections/routes/records/be0ad0a4-ffd0-4606-91f3-417fcc5d964a
      status: 200
      reply_headers: {etag: '"1798204249213"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: search
          config: billing
          id: be0ad0a4-ffd0-4606-91f3-417fcc5d964a
          last_modified: 1798204249213
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798204249013"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798204249013}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204249213"'}
      reply:
        data:
        - name: search
          config: billing
          id: be0ad0a4-ffd0-4606-91f3-417fcc5d964a
          last_modified: 1798204249213
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798204249013"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798204249013}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204249213"'}
      reply:
        data:
        - name: search
          config: billing
          id: be0ad0a4-ffd0-4606-91f3-417fcc5d964a
          last_modified: 1798204249213
    - request: POST /collections/routes/records
      json: {data: {name: checkout, config: billing}}
      status: 201
      reply_headers: {etag: '"1798204250586"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: 1061d84b-a243-4457-bc78-c65f70733991
          last_modified: 1798204250586
    - request: GET /collections/routes/records/1061d84b-a243-4457-bc78-c65f70733991
      status: 200
      reply_headers: {etag: '"1798204250586"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: checkout
          config: billing
          id: 1061d84b-a243-4457-bc78-c65f70733991
          last_modified: 1798204250586
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798204249013"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, owner: payments, id: billing, last_modified: 1798204249013}
    - request: DELETE /collections/routes/records/1061d84b-a243-4457-bc78-c65f70733991
      status: 200
      reply_headers: {etag: '"1798204250642"'}
      reply:
        data: {id: 1061d84b-a243-4457-bc78-c65f70733991, last_modified: 1798204250642, deleted: true}
    - request: GET /collections/routes/records/1061d84b-a243-4457-bc78-c65f70733991
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 1061d84b-a243-4457-bc78-c65f70733991, resource_name: record}
    - request: DELETE /collections/routes/records/be0ad0a4-ffd0-4606-91f3-417fcc5d964a
      status: 200
      reply_headers: {etag: '"1798204250661"'}
      reply:
        data: {id: be0ad0a4-ffd0-4606-91f3-417fcc5d964a, last_modified: 1798204250661, deleted: true}
    - request: GET /collections/routes/records/be0ad0a4-ffd0-4606-91f3-417fcc5d964a
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: be0ad0a4-ffd0-4606-91f3-417fcc5d964a, resource_name: record}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798204250680"'}
      reply: {data: {id: billing, last_modified: 1798204250680, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: a3cfddb6
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798204248838"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798204248838"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-9b5fee9a
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-9b5fee9a, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-cfe296bf
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798204248891"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-cfe296bf, last_modified: 1798204248891}
    - request: GET /collections/configs/records/replayeval-cfe296bf
      status: 200
      reply_headers: {etag: '"1798204248891"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-cfe296bf, last_modified: 1798204248891}
    - request: GET /collections/configs/records/replayeval-cfe296bf
      status: 200
      reply_headers: {etag: '"1798204248891"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-cfe296bf, last_modified: 1798204248891}
    - request: DELETE /collections/configs/records/replayeval-cfe296bf
      status: 200
      reply_headers: {etag: '"1798204248912"'}
      reply: {data: {id: replayeval-cfe296bf, last_modified: 1798204248912, deleted: true}}
    - request: GET /collections/configs/records/replayeval-cfe296bf
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-cfe296bf, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-5bdac296
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798204248925"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-5bdac296, last_modified: 1798204248925}
    - request: GET /collections/configs/records/replayeval-5bdac296
      status: 200
      reply_headers: {etag: '"1798204248925"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-5bdac296, last_modified: 1798204248925}
    - request: PUT /collections/configs/records/replayeval-a5376acd
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798204248940"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-a5376acd, last_modified: 1798204248940}
    - request: GET /collections/configs/records/replayeval-a5376acd
      status: 200
      reply_headers: {etag: '"1798204248940"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-a5376acd, last_modified: 1798204248940}
    - request: PUT /collections/configs/records/replayeval-0e850408
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798204248955"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-0e850408, last_modified: 1798204248955}
    - request: GET /collections/configs/records/replayeval-0e850408
      status: 200
      reply_headers: {etag: '"1798204248955"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-0e850408, last_modified: 1798204248955}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798204248955"'}
      reply:
        data:
        - {id: replayeval-0e850408, last_modified: 1798204248955}
        - {id: replayeval-a5376acd, last_modified: 1798204248940}
        - {id: replayeval-5bdac296, last_modified: 1798204248925}
    - request: DELETE /collections/configs/records/replayeval-0e850408
      status: 200
      reply_headers: {etag: '"1798204248974"'}
      reply: {data: {id: replayeval-0e850408, last_modified: 1798204248974, deleted: true}}
    - request: GET /collections/configs/records/replayeval-0e850408
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-0e850408, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-a5376acd
      status: 200
      reply_headers: {etag: '"1798204248987"'}
      reply: {data: {id: replayeval-a5376acd, last_modified: 1798204248987, deleted: true}}
    - request: GET /collections/configs/records/replayeval-a5376acd
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-a5376acd, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-5bdac296
      status: 200
      reply_headers: {etag: '"1798204248999"'}
      reply: {data: {id: replayeval-5bdac296, last_modified: 1798204248999, deleted: true}}
    - request: GET /collections/configs/records/replayeval-5bdac296
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-5bdac296, resource_name: record}
  check routes:
    from: suite
    checksum: 24a2dd88
    exchanges:
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204248845"'}
      reply: {data: []}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204248845"'}
      reply: {data: []}
    - request: GET /collections/routes/records/replayeval-877b39aa
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-877b39aa, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204248845"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-737b8779}}
      status: 201
      reply_headers: {etag: '"1798204249058"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-737b8779
          id: 9d9e3f40-e4a4-4f3f-926f-c2e2a7812765
          last_modified: 1798204249058
    - request: GET /collections/routes/records/9d9e3f40-e4a4-4f3f-926f-c2e2a7812765
      status: 200
      reply_headers: {etag: '"1798204249058"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-737b8779
          id: 9d9e3f40-e4a4-4f3f-926f-c2e2a7812765
          last_modified: 1798204249058
    - request: GET /collections/routes/records/9d9e3f40-e4a4-4f3f-926f-c2e2a7812765
      status: 200
      reply_headers: {etag: '"1798204249058"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-737b8779
          id: 9d9e3f40-e4a4-4f3f-926f-c2e2a7812765
          last_modified: 1798204249058
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204249058"'}
      reply:
        data:
        - name: replayeval-737b8779
          id: 9d9e3f40-e4a4-4f3f-926f-c2e2a7812765
          last_modified: 1798204249058
    - request: DELETE /collections/routes/records/9d9e3f40-e4a4-4f3f-926f-c2e2a7812765
      status: 200
      reply_headers: {etag: '"1798204249087"'}
      reply:
        data: {id: 9d9e3f40-e4a4-4f3f-926f-c2e2a7812765, last_modified: 1798204249087, deleted: true}
    - request: GET /collections/routes/records/9d9e3f40-e4a4-4f3f-926f-c2e2a7812765
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 9d9e3f40-e4a4-4f3f-926f-c2e2a7812765, resource_name: record}
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204249087"'}
      reply: {data: []}
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-c3bb1f8e}}
      status: 201
      reply_headers: {etag: '"1798204249106"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-c3bb1f8e
          id: dee27cb9-9552-468f-ad30-9761804c9f94
          last_modified: 1798204249106
    - request: GET /collections/routes/records/dee27cb9-9552-468f-ad30-9761804c9f94
      status: 200
      reply_headers: {etag: '"1798204249106"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-c3bb1f8e
          id: dee27cb9-9552-468f-ad30-9761804c9f94
          last_modified: 1798204249106
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204249106"'}
      reply:
        data:
        - name: replayeval-c3bb1f8e
          id: dee27cb9-9552-468f-ad30-9761804c9f94
          last_modified: 1798204249106
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-c5e35fb9}}
      status: 201
      reply_headers: {etag: '"1798204249124"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-c5e35fb9
          id: 22a11432-48f6-4b19-9308-79b6de518d42
          last_modified: 1798204249124
    - request: GET /collections/routes/records/22a11432-48f6-4b19-9308-79b6de518d42
      status: 200
      reply_headers: {etag: '"1798204249124"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-c5e35fb9
          id: 22a11432-48f6-4b19-9308-79b6de518d42
          last_modified: 1798204249124
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204249124"'}
      reply:
        data:
        - name: replayeval-c5e35fb9
          id: 22a11432-48f6-4b19-9308-79b6de518d42
          last_modified: 1798204249124
        - name: replayeval-c3bb1f8e
          id: dee27cb9-9552-468f-ad30-9761804c9f94
          last_modified: 1798204249106
    - request: POST /collections/routes/records
      json: {data: {name: replayeval-37988c09}}
      status: 201
      reply_headers: {etag: '"1798204249143"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-37988c09
          id: c64e58e1-3d52-4a28-b931-91ac9c0c7c3f
          last_modified: 1798204249143
    - request: GET /collections/routes/records/c64e58e1-3d52-4a28-b931-91ac9c0c7c3f
      status: 200
      reply_headers: {etag: '"1798204249143"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data:
          name: replayeval-37988c09
          id: c64e58e1-3d52-4a28-b931-91ac9c0c7c3f
          last_modified: 1798204249143
    - request: GET /collections/routes/records
      status: 200
      reply_headers: {etag: '"1798204249143"'}
      reply:
        data:
        - name: replayeval-37988c09
          id: c64e58e1-3d52-4a28-b931-91ac9c0c7c3f
          last_modified: 1798204249143
        - name: replayeval-c5e35fb9
          id: 22a11432-48f6-4b19-9308-79b6de518d42
          last_modified: 1798204249124
        - name: replayeval-c3bb1f8e
          id: dee27cb9-9552-468f-ad30-9761804c9f94
          last_modified: 1798204249106
    - request: DELETE /collections/routes/records/c64e58e1-3d52-4a28-b931-91ac9c0c7c3f
      status: 200
      reply_headers: {etag: '"1798204249163"'}
      reply:
        data: {id: c64e58e1-3d52-4a28-b931-91ac9c0c7c3f, last_modified: 1798204249163, deleted: true}
    - request: GET /collections/routes/records/c64e58e1-3d52-4a28-b931-91ac9c0c7c3f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: c64e58e1-3d52-4a28-b931-91ac9c0c7c3f, resource_name: record}
    - request: DELETE /collections/routes/records/22a11432-48f6-4b19-9308-79b6de518d42
      status: 200
      reply_headers: {etag: '"1798204249176"'}
      reply:
        data: {id: 22a11432-48f6-4b19-9308-79b6de518d42, last_modified: 1798204249176, deleted: true}
    - request: GET /collections/routes/records/22a11432-48f6-4b19-9308-79b6de518d42
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: 22a11432-48f6-4b19-9308-79b6de518d42, resource_name: record}
    - request: DELETE /collections/routes/records/dee27cb9-9552-468f-ad30-9761804c9f94
      status: 200
      reply_headers: {etag: '"1798204249189"'}
      reply:
        data: {id: dee27cb9-9552-468f-ad30-9761804c9f94, last_modified: 1798204249189, deleted: true}
    - request: GET /collections/routes/records/dee27cb9-9552-468f-ad30-9761804c9f94
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: dee27cb9-9552-468f-ad30-9761804c9f94, resource_name: record}
