config: {address: configs/billing, fields: {timeout: 30}}
link: {address: routes/checkout, fields: {config: {objectId: {$id_of: configs/billing}}}}
generated: [objectId, createdAt, updatedAt]
