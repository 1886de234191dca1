config: {address: configs/billing, fields: {upper_bound: 30}}
link: {address: projects/checkout, fields: {description: billing}}
generated: [id]
