config: {address: namespaces/billing, fields: {description: "30"}}
link: {address: objects/billing/checkout, fields: {name: checkout}}
generated: [created_at, updated_at]
