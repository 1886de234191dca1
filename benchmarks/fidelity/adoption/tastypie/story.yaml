config: {address: projects/billing, fields: {tier: "30"}}
link: {address: flags/checkout, fields: {owner: billing}}
generated: [id, created, resource_uri, project]
