config: {address: configs/billing, fields: {timeout: 30}}
link: {address: routes/checkout, fields: {name: checkout}}
generated: [id, createdAt, updatedAt]
