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
      generated: {updated_at: {style: time, when: write, like: '2026-12-25T13:41:20.474968+00:00'}}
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
checksums: fe2e0ab2fa fa4ad4702b abcb06cefc 4b3e3e04f1 c185200579 a15ce1a56b 38e1bd905e 11b80d905e 11d06d905e 11795bd53d 8ae78e0c41 97b0020549 cb9f142371 0a12f42371 4455e42371 263e742371 2a45942371 514b360977 5821fe2ef2 42a5ee0c41 2083920549 956f5e0c41 68cdccdff6 76b9ae9eed 4119567785 825896b123
evidence:
  case configure:
    from: suite
    checksum: 146d4f96
    exchanges:
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: billing, timeout: 10, owner: payments}
      status: 201
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-25T13:41:20.474968+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-25T13:41:20.474968+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-25T13:41:20.474968+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-25T13:41:20.474968+00:00'}
    - request: PATCH /configs/billing
      json: {timeout: 60}
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-25T13:41:20.510431+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-25T13:41:20.510431+00:00'}
    - request: DELETE /configs/billing
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-25T13:41:20.510431+00:00'}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
  case create:
    from: suite
    checksum: 580e7d62
    exchanges:
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - request: POST /configs
      json: {name: billing}
      status: 201
      reply: {name: billing, timeout: 30, updated_at: '2026-12-25T13:41:20.301565+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 30, updated_at: '2026-12-25T13:41:20.301565+00:00'}
    - request: DELETE /configs/billing
      status: 200
      reply: {name: billing, timeout: 30, updated_at: '2026-12-25T13:41:20.301565+00:00'}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
  case missing:
    from: suite
    checksum: b074adb2
    exchanges:
    - {request: GET /configs/search, status: 404, reply: {error: not found}}
    - {request: GET /configs/search, status: 404, reply: {error: not found}}
  check configs:
    from: suite
    checksum: '52176684'
    exchanges:
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs/replayeval-3964d7b5, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: replayeval-8329a9f2}
      status: 201
      reply: {name: replayeval-8329a9f2, timeout: 30, updated_at: '2026-12-25T13:41:20.221963+00:00'}
    - request: GET /configs/replayeval-8329a9f2
      status: 200
      reply: {name: replayeval-8329a9f2, timeout: 30, updated_at: '2026-12-25T13:41:20.221963+00:00'}
    - request: GET /configs/replayeval-8329a9f2
      status: 200
      reply: {name: replayeval-8329a9f2, timeout: 30, updated_at: '2026-12-25T13:41:20.221963+00:00'}
    - request: DELETE /configs/replayeval-8329a9f2
      status: 200
      reply: {name: replayeval-8329a9f2, timeout: 30, updated_at: '2026-12-25T13:41:20.221963+00:00'}
    - {request: GET /configs/replayeval-8329a9f2, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: replayeval-60ad1290}
      status: 201
      reply: {name: replayeval-60ad1290, timeout: 30, updated_at: '2026-12-25T13:41:20.240212+00:00'}
    - request: GET /configs/replayeval-60ad1290
      status: 200
      reply: {name: replayeval-60ad1290, timeout: 30, updated_at: '2026-12-25T13:41:20.240212+00:00'}
    - request: GET /configs
      status: 200
      reply: [{name: replayeval-60ad1290, timeout: 30, updated_at: '2026-12-25T13:41:20.240212+00:00'}]
    - request: POST /configs
      json: {name: replayeval-6a8aa608}
      status: 201
      reply: {name: replayeval-6a8aa608, timeout: 30, updated_at: '2026-12-25T13:41:20.252465+00:00'}
    - request: GET /configs/replayeval-6a8aa608
      status: 200
      reply: {name: replayeval-6a8aa608, timeout: 30, updated_at: '2026-12-25T13:41:20.252465+00:00'}
    - request: GET /configs
      status: 200
      reply:
      - {name: replayeval-60ad1290, timeout: 30, updated_at: '2026-12-25T13:41:20.240212+00:00'}
      - {name: replayeval-6a8aa608, timeout: 30, updated_at: '2026-12-25T13:41:20.252465+00:00'}
    - request: POST /configs
      json: {name: replayeval-09912ce7}
      status: 201
      reply: {name: replayeval-09912ce7, timeout: 30, updated_at: '2026-12-25T13:41:20.265533+00:00'}
    - request: GET /configs/replayeval-09912ce7
      status: 200
      reply: {name: replayeval-09912ce7, timeout: 30, updated_at: '2026-12-25T13:41:20.265533+00:00'}
    - request: GET /configs
      status: 200
      reply:
      - {name: replayeval-60ad1290, timeout: 30, updated_at: '2026-12-25T13:41:20.240212+00:00'}
      - {name: replayeval-6a8aa608, timeout: 30, updated_at: '2026-12-25T13:41:20.252465+00:00'}
      - {name: replayeval-09912ce7, timeout: 30, updated_at: '2026-12-25T13:41:20.265533+00:00'}
    - request: DELETE /configs/replayeval-09912ce7
      status: 200
      reply: {name: replayeval-09912ce7, timeout: 30, updated_at: '2026-12-25T13:41:20.265533+00:00'}
    - {request: GET /configs/replayeval-09912ce7, status: 404, reply: {error: not found}}
    - request: DELETE /configs/replayeval-6a8aa608
      status: 200
      reply: {name: replayeval-6a8aa608, timeout: 30, updated_at: '2026-12-25T13:41:20.252465+00:00'}
    - {request: GET /configs/replayeval-6a8aa608, status: 404, reply: {error: not found}}
    - request: DELETE /configs/replayeval-60ad1290
      status: 200
      reply: {name: replayeval-60ad1290, timeout: 30, updated_at: '2026-12-25T13:41:20.240212+00:00'}
    - {request: GET /configs/replayeval-60ad1290, status: 404, reply: {error: not found}}
