config: {address: configs/billing, fields: {timeout: 30}}
link: {address: routes/checkout, fields: {config: {$id_of: configs/billing}}}
generated: [_id, _etag, _created, _updated, href, config]
