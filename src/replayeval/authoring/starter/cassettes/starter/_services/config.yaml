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
      generated: {updated_at: {style: time, when: write, like: '2026-12-26T11:18:16.206264+00:00'}}  # seen 17
      defaults: {timeout: 30}  # seen 17
      nulls: [keep, remove, ignore]
      accepts: {name: {}, owner: {}, timeout: {}}
      familiar: {name: string, owner: {type: string, min: 1}, timeout: {type: integer, min: 1, max: 600}}  # name seen 23, owner seen 7, timeout seen 19
      listing: {order: $created}  # guessed
      routes:
        GET item: {ok: ok, missing: missing}  # ok seen 10, missing seen 13
        GET collection: {ok: list, empty: list, more: list, later: list, past_end: list}  # ok seen 3, empty seen 7, more guessed, later guessed, past_end guessed
        POST collection: {created: created}  # seen 6
        PATCH item: {write: [merge, merge_inner, deep_merge], ok: ok, missing: missing}  # write seen 1, ok seen 1, missing guessed
        DELETE item: {ok: ok}  # seen 6
      replies:
        ok: {status: 200, body: '{{item}}'}
        missing: {status: 404, body: {error: not found}}
        list: {status: 200, body: '{{items}}'}
        created: {status: 201, body: '{{item}}'}
checksums: fe2e0ab2fa fa4ad4702b abcb06cefc 4b3e37d202 c185200579 a15ce1a56b 38e1bd905e 11b80d905e 11d06d905e 13b4366450 0ac617f6ff 9afe9e8fc1 11795bd53d 8ae78e0c41 97b0020549 cb9f142371 0a12f42371 4455e42371 263e742371 2a45942371 514b360977 5821fe2ef2 42a5ee0c41 2083920549 956f5e0c41 68cdccdff6 76b9ae9eed 4119567785 825896b123
evidence:
  case configure:
    from: suite
    checksum: 046cbf44
    exchanges:
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: billing, timeout: 10, owner: payments}
      status: 201
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T11:18:16.206264+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T11:18:16.206264+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T11:18:16.206264+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 10, owner: payments, updated_at: '2026-12-26T11:18:16.206264+00:00'}
    - request: PATCH /configs/billing
      json: {timeout: 60}
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-26T11:18:16.227085+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-26T11:18:16.227085+00:00'}
    - request: DELETE /configs/billing
      status: 200
      reply: {name: billing, timeout: 60, owner: payments, updated_at: '2026-12-26T11:18:16.227085+00:00'}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
  case create:
    from: suite
    checksum: 581ad3cf
    exchanges:
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: billing}
      status: 201
      reply: {name: billing, timeout: 30, updated_at: '2026-12-26T11:18:16.108691+00:00'}
    - request: GET /configs/billing
      status: 200
      reply: {name: billing, timeout: 30, updated_at: '2026-12-26T11:18:16.108691+00:00'}
    - request: DELETE /configs/billing
      status: 200
      reply: {name: billing, timeout: 30, updated_at: '2026-12-26T11:18:16.108691+00:00'}
    - {request: GET /configs/billing, status: 404, reply: {error: not found}}
  case missing:
    from: suite
    checksum: b074adb2
    exchanges:
    - {request: GET /configs/search, status: 404, reply: {error: not found}}
    - {request: GET /configs/search, status: 404, reply: {error: not found}}
  check configs:
    from: suite
    checksum: 74a730b5
    exchanges:
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs, status: 200, reply: []}
    - {request: GET /configs/replayeval-f3835e1d, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: replayeval-de06248e}
      status: 201
      reply: {name: replayeval-de06248e, timeout: 30, updated_at: '2026-12-26T11:18:16.052509+00:00'}
    - request: GET /configs/replayeval-de06248e
      status: 200
      reply: {name: replayeval-de06248e, timeout: 30, updated_at: '2026-12-26T11:18:16.052509+00:00'}
    - request: GET /configs/replayeval-de06248e
      status: 200
      reply: {name: replayeval-de06248e, timeout: 30, updated_at: '2026-12-26T11:18:16.052509+00:00'}
    - request: DELETE /configs/replayeval-de06248e
      status: 200
      reply: {name: replayeval-de06248e, timeout: 30, updated_at: '2026-12-26T11:18:16.052509+00:00'}
    - {request: GET /configs/replayeval-de06248e, status: 404, reply: {error: not found}}
    - {request: GET /configs, status: 200, reply: []}
    - request: POST /configs
      json: {name: replayeval-9255ca85}
      status: 201
      reply: {name: replayeval-9255ca85, timeout: 30, updated_at: '2026-12-26T11:18:16.067632+00:00'}
    - request: GET /configs/replayeval-9255ca85
      status: 200
      reply: {name: replayeval-9255ca85, timeout: 30, updated_at: '2026-12-26T11:18:16.067632+00:00'}
    - request: GET /configs
      status: 200
      reply: [{name: replayeval-9255ca85, timeout: 30, updated_at: '2026-12-26T11:18:16.067632+00:00'}]
    - request: POST /configs
      json: {name: replayeval-e008d361}
      status: 201
      reply: {name: replayeval-e008d361, timeout: 30, updated_at: '2026-12-26T11:18:16.073942+00:00'}
    - request: GET /configs/replayeval-e008d361
      status: 200
      reply: {name: replayeval-e008d361, timeout: 30, updated_at: '2026-12-26T11:18:16.073942+00:00'}
    - request: GET /configs
      status: 200
      reply:
      - {name: replayeval-9255ca85, timeout: 30, updated_at: '2026-12-26T11:18:16.067632+00:00'}
      - {name: replayeval-e008d361, timeout: 30, updated_at: '2026-12-26T11:18:16.073942+00:00'}
    - request: POST /configs
      json: {name: replayeval-8b0653ca}
      status: 201
      reply: {name: replayeval-8b0653ca, timeout: 30, updated_at: '2026-12-26T11:18:16.083028+00:00'}
    - request: GET /configs/replayeval-8b0653ca
      status: 200
      reply: {name: replayeval-8b0653ca, timeout: 30, updated_at: '2026-12-26T11:18:16.083028+00:00'}
    - request: GET /configs
      status: 200
      reply:
      - {name: replayeval-9255ca85, timeout: 30, updated_at: '2026-12-26T11:18:16.067632+00:00'}
      - {name: replayeval-e008d361, timeout: 30, updated_at: '2026-12-26T11:18:16.073942+00:00'}
      - {name: replayeval-8b0653ca, timeout: 30, updated_at: '2026-12-26T11:18:16.083028+00:00'}
    - request: DELETE /configs/replayeval-8b0653ca
      status: 200
      reply: {name: replayeval-8b0653ca, timeout: 30, updated_at: '2026-12-26T11:18:16.083028+00:00'}
    - {request: GET /configs/replayeval-8b0653ca, status: 404, reply: {error: not found}}
    - request: DELETE /configs/replayeval-e008d361
      status: 200
      reply: {name: replayeval-e008d361, timeout: 30, updated_at: '2026-12-26T11:18:16.073942+00:00'}
    - {request: GET /configs/replayeval-e008d361, status: 404, reply: {error: not found}}
    - request: DELETE /configs/replayeval-9255ca85
      status: 200
      reply: {name: replayeval-9255ca85, timeout: 30, updated_at: '2026-12-26T11:18:16.067632+00:00'}
    - {request: GET /configs/replayeval-9255ca85, status: 404, reply: {error: not found}}
