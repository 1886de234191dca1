config: {address: databases/billing, fields: {cache_timeout: 30}}
link: {address: queries/checkout, fields: {sql: SELECT 1}}
generated:
  [id, ids, uuid, db_id, changed_on, created_on, changed_on_delta_humanized, last_run_delta_humanized]
