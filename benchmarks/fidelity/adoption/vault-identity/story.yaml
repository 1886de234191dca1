config: {address: entities/billing, fields: {metadata: {timeout: "30"}}}
link: {address: groups/checkout, fields: {metadata: {config: billing}}}
generated: [id, request_id, creation_time, last_update_time, modify_index]
