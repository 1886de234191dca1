config: {address: milestones/billing, fields: {description: "30"}}
link: {address: labels/checkout, fields: {description: billing}}
generated: [id, url, created_at, updated_at]
