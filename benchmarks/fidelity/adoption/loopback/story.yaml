config: {address: configs/billing, fields: {timeout: 30}}
link: {address: routes/checkout, fields: {configId: {$id_of: configs/billing}}}
generated: [id, configId]
