config: {address: projects/billing, fields: {description: "30"}}
link: {address: groups/checkout, fields: {description: billing}}
generated: [id, self]
