config: {address: nodes/billing, fields: {driver_info: {timeout: 30}}}
link: {address: portgroups/checkout, fields: {node_uuid: {$id_of: nodes/billing}}}
generated: [uuid, node_uuid, href, created_at, updated_at]
