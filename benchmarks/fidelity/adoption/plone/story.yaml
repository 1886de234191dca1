config: {address: configs/billing, fields: {limit: 30}}
link: {address: routes/checkout, fields: {description: Uses billing}}
generated: [UID, created, modified]
