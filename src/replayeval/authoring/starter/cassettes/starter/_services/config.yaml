format: 1
# Declarations go here, as `resources: {NAME: {SETTING: VALUE}}`. They beat what was learned.

# Written by replayeval. Correct `learned` as you like: your changes will move up.
learned:
  assume: nothing
  resources:
    configs:
      path: /configs/{name}
      id: name
      id_pattern: '[A-Za-z0-9][A-Za-z0-9_-]*'
      generated: {updated_at: {style: time, when: write, like: '2026-12-26T09:24:29.194087+00:00'}}
      defaults: {timeout: 30}
      nulls: [keep, remove, ignore]
      accepts: {name: {}, owner: {}, timeout: {}}
      listing: {order: $created}
      routes:
        GET item: {ok: ok, missing: missing}
        GET collection: {ok: list, empty: list, more: list, later: list, past_end: list}
        POST collection: {created: created}
        PATCH item: {write: [merge, merge_inner, deep_merge], ok: ok, missing: missing}
        DELETE item: {ok: ok}
      replies:
        ok: {status: 200, body: '{{item}}'}
        missing: {status: 404, body: {error: not found}}
        list: {status: 200, body: '{{items}}'}
        created: {status: 201, body: '{{item}}'}
checksums: fe2e0ab2fa fa4ad4702b abcb06cefc 4b3e38db39 c185200579 a15ce1a56b 38e1bd905e 11b80d905e 11d06d905e 11795bd53d 8ae78e0c41 97b0020549 cb9f142371 0a12f42371 4455e42371 263e742371 2a45942371 514b360977 5821fe2ef2 42a5ee0c41 2083920549 956f5e0c41 68cdccdff6 76b9ae9eed 4119567785 825896b123
evidence:
  case configure:
    from: suite
    checksum: 5c480cbc
    exchanges:
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: billing, timeout: 10, owner: payments}
      status: 201
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T09:24:29.194087+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T09:24:29.194087+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T09:24:29.194087+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T09:24:29.194087+00:00'}
    - request: PATCH /configs/billing
      json: {timeout: 60}
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-26T09:24:29.209304+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-26T09:24:29.209304+00:00'}
    - request: DELETE /configs/billing
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-26T09:24:29.209304+00:00'}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
  case create:
    from: suite
    checksum: b003df5c
    exchanges:
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - request: POST /configs
      json: {name: billing}
      status: 201
      reply: {name: billing, timeout: 30, updated_at: '2026-12-26T09:24:29.116782+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 30, updated_at: '2026-12-26T09:24:29.116782+00:00'}
    - request: DELETE /configs/billing
      status: 200
      reply: {name: billing, timeout: 30, updated_at: '2026-12-26T09:24:29.116782+00:00'}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
  case missing:
    from: suite
    checksum: b074adb2
    exchanges:
    - {request: GET /configs/search, status: 404, reply: {error: not found}}
    - {request: GET /configs/search, status: 404, reply: {error: not found}}
  check configs:
    from: suite
    checksum: 9537c251
    exchanges:
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs/replayeval-5a007293, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: replayeval-864c274f}
      status: 201
      reply: {name: replayeval-864c274f, timeout: 30, updated_at: '2026-12-26T09:24:29.080411+00:00'}
    - request: GET /configs/replayeval-864c274f
      status: 200
      reply: {name: replayeval-864c274f, timeout: 30, updated_at: '2026-12-26T09:24:29.080411+00:00'}
    - request: GET /configs/replayeval-864c274f
      status: 200
      reply: {name: replayeval-864c274f, timeout: 30, updated_at: '2026-12-26T09:24:29.080411+00:00'}
    - request: DELETE /configs/replayeval-864c274f
      status: 200
      reply: {name: replayeval-864c274f, timeout: 30, updated_at: '2026-12-26T09:24:29.080411+00:00'}
    - {request: GET /configs/replayeval-864c274f, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: replayeval-f8be4212}
      status: 201
      reply: {name: replayeval-f8be4212, timeout: 30, updated_at: '2026-12-26T09:24:29.089942+00:00'}
    - request: GET /configs/replayeval-f8be4212
      status: 200
      reply: {name: replayeval-f8be4212, timeout: 30, updated_at: '2026-12-26T09:24:29.089942+00:00'}
    - request: GET /configs
      status: 200
      reply: [{name: replayeval-f8be4212, timeout: 30, updated_at: '2026-12-26T09:24:29.089942+00:00'}]
    - request: POST /configs
      json: {name: replayeval-fb3445ce}
      status: 201
      reply: {name: replayeval-fb3445ce, timeout: 30, updated_at: '2026-12-26T09:24:29.094428+00:00'}
    - request: GET /configs/replayeval-fb3445ce
      status: 200
      reply: {name: replayeval-fb3445ce, timeout: 30, updated_at: '2026-12-26T09:24:29.094428+00:00'}
    - request: GET /configs
      status: 200
      reply:
      - {name: replayeval-f8be4212, timeout: 30, updated_at: '2026-12-26T09:24:29.089942+00:00'}
      - {name: replayeval-fb3445ce, timeout: 30, updated_at: '2026-12-26T09:24:29.094428+00:00'}
    - request: POST /configs
      json: {name: replayeval-3b67221b}
      status: 201
      reply: {name: replayeval-3b67221b, timeout: 30, updated_at: '2026-12-26T09:24:29.099860+00:00'}
    - request: GET /configs/replayeval-3b67221b
      status: 200
      reply: {name: replayeval-3b67221b, timeout: 30, updated_at: '2026-12-26T09:24:29.099860+00:00'}
    - request: GET /configs
      status: 200
      reply:
      - {name: replayeval-f8be4212, timeout: 30, updated_at: '2026-12-26T09:24:29.089942+00:00'}
      - {name: replayeval-fb3445ce, timeout: 30, updated_at: '2026-12-26T09:24:29.094428+00:00'}
      - {name: replayeval-3b67221b, timeout: 30, updated_at: '2026-12-26T09:24:29.099860+00:00'}
    - request: DELETE /configs/replayeval-3b67221b
      status: 200
      reply: {name: replayeval-3b67221b, timeout: 30, updated_at: '2026-12-26T09:24:29.099860+00:00'}
    - {request: GET /configs/replayeval-3b67221b, status: 404, reply: {error: not found}}
    - request: DELETE /configs/replayeval-fb3445ce
      status: 200
      reply: {name: replayeval-fb3445ce, timeout: 30, updated_at: '2026-12-26T09:24:29.094428+00:00'}
    - {request: GET /configs/replayeval-fb3445ce, status: 404, reply: {error: not found}}
    - request: DELETE /configs/replayeval-f8be4212
      status: 200
      reply: {name: replayeval-f8be4212, timeout: 30, updated_at: '2026-12-26T09:24:29.089942+00:00'}
    - {request: GET /configs/replayeval-f8be4212, status: 404, reply: {error: not found}}
