config: {address: networks/billing, fields: {mtu: 30}}
link: {address: ports/checkout, fields: {network_id: {$id_of: networks/billing}}}
generated: [id, network_id, mac_address, security_groups, created_at, updated_at, revision_number]
