config: {address: pools/billing, fields: {concurrency_limit: 30}}
link: {address: variables/checkout, fields: {value: billing}}
generated: [id, created, updated, default_queue_id]
