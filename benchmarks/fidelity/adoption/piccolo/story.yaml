config: {address: configs/billing, fields: {timeout: 30}}
link: {address: routes/checkout, fields: {config: {$id_of: configs/billing}}}
generated: [id, config]
