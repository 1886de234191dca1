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
      generated: {last_modified: {style: time, when: write, like: 1798279149183}}
      revision: last_modified
      nulls: [keep, remove, ignore]
      accepts: {id: {}, timeout: {}}
      familiar: {id: string, timeout: {type: integer, min: 1, max: 600}}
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
checksums: dbc05d4658 285bc6de85 7210c6cefc 397f78b1bd 23c1dee7cf 9f1eb94f6b 1c0d315297 06f091a56b 39be4d905e 12d0fd905e a5b6b66450 9639be8fc1 b4c4edde24 a09b5e0c41 ef5de20549 be2eb42371 d5dfe42371 e5d7c42371 b5afe42371 b6b0560977 4fbd0e2ef2 abefae0c41 b1a1820549 a015acea18 a39bd11892 2aef27e4b6 b571134ff3 5aba4163aa c95e261851
evidence:
  case create-and-configure:
    from: suite
    checksum: bab47586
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
      reply_headers: {etag: '"1798279149271"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798279149271}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279149271"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798279149271}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279149271"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798279149271}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279149271"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, last_modified: 1798279149271}
    - request: PATCH /collections/configs/records/billing
      json: {data: {timeout: 60}}
      status: 200
      reply_headers: {etag: '"1798279149341"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798279149341}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279149341"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: billing, timeout: 60, last_modified: 1798279149341}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279149466"'}
      reply: {data: {id: billing, last_modified: 1798279149466, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  case delete-waits-for-approval:
    from: suite
    checksum: a5301166
    exchanges:
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
    - request: PUT /collections/configs/records/billing
      json: {data: {timeout: 30}}
      status: 201
      reply_headers: {etag: '"1798279149495"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, id: billing, last_modified: 1798279149495}
    - request: GET /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279149495"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {timeout: 30, id: billing, last_modified: 1798279149495}
    - request: DELETE /collections/configs/records/billing
      status: 200
      reply_headers: {etag: '"1798279149528"'}
      reply: {data: {id: billing, last_modified: 1798279149528, deleted: true}}
    - request: GET /collections/configs/records/billing
      status: 404
      reply: {code: 404, errno: 110, error: Not Found, details: {id: billing, resource_name: record}}
  check configs:
    from: suite
    checksum: c31ac16d
    exchanges:
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798279143970"'}
      reply: {data: []}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798279143970"'}
      reply: {data: []}
    - request: GET /collections/configs/records/replayeval-461813c5
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-461813c5, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-97ec2bc8
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279149183"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-97ec2bc8, last_modified: 1798279149183}
    - request: GET /collections/configs/records/replayeval-97ec2bc8
      status: 200
      reply_headers: {etag: '"1798279149183"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-97ec2bc8, last_modified: 1798279149183}
    - request: GET /collections/configs/records/replayeval-97ec2bc8
      status: 200
      reply_headers: {etag: '"1798279149183"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-97ec2bc8, last_modified: 1798279149183}
    - request: DELETE /collections/configs/records/replayeval-97ec2bc8
      status: 200
      reply_headers: {etag: '"1798279149202"'}
      reply: {data: {id: replayeval-97ec2bc8, last_modified: 1798279149202, deleted: true}}
    - request: GET /collections/configs/records/replayeval-97ec2bc8
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-97ec2bc8, resource_name: record}
    - request: PUT /collections/configs/records/replayeval-15683ccc
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279149214"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-15683ccc, last_modified: 1798279149214}
    - request: GET /collections/configs/records/replayeval-15683ccc
      status: 200
      reply_headers: {etag: '"1798279149214"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-15683ccc, last_modified: 1798279149214}
    - request: PUT /collections/configs/records/replayeval-a5880ec7
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279149223"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-a5880ec7, last_modified: 1798279149223}
    - request: GET /collections/configs/records/replayeval-a5880ec7
      status: 200
      reply_headers: {etag: '"1798279149223"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-a5880ec7, last_modified: 1798279149223}
    - request: PUT /collections/configs/records/replayeval-12536e7f
      json: {data: {}}
      status: 201
      reply_headers: {etag: '"1798279149232"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-12536e7f, last_modified: 1798279149232}
    - request: GET /collections/configs/records/replayeval-12536e7f
      status: 200
      reply_headers: {etag: '"1798279149232"'}
      reply:
        permissions: {write: ['basicauth:b15f8959e260e3207933e891decbb94524ca54e6b8392ef8c01aab9a11aad4c4']}
        data: {id: replayeval-12536e7f, last_modified: 1798279149232}
    - request: GET /collections/configs/records
      status: 200
      reply_headers: {etag: '"1798279149232"'}
      reply:
        data:
        - {id: replayeval-12536e7f, last_modified: 1798279149232}
        - {id: replayeval-a5880ec7, last_modified: 1798279149223}
        - {id: replayeval-15683ccc, last_modified: 1798279149214}
    - request: DELETE /collections/configs/records/replayeval-12536e7f
      status: 200
      reply_headers: {etag: '"1798279149244"'}
      reply: {data: {id: replayeval-12536e7f, last_modified: 1798279149244, deleted: true}}
    - request: GET /collections/configs/records/replayeval-12536e7f
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-12536e7f, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-a5880ec7
      status: 200
      reply_headers: {etag: '"1798279149252"'}
      reply: {data: {id: replayeval-a5880ec7, last_modified: 1798279149252, deleted: true}}
    - request: GET /collections/configs/records/replayeval-a5880ec7
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-a5880ec7, resource_name: record}
    - request: DELETE /collections/configs/records/replayeval-15683ccc
      status: 200
      reply_headers: {etag: '"1798279149261"'}
      reply: {data: {id: replayeval-15683ccc, last_modified: 1798279149261, deleted: true}}
    - request: GET /collections/configs/records/replayeval-15683ccc
      status: 404
      reply:
        code: 404
        errno: 110
        error: Not Found
        details: {id: replayeval-15683ccc, resource_name: record}
