config: {address: users/billing, fields: {title: "30"}}
link: {address: groups/checkout, fields: {externalId: billing}}
generated: [id, created, lastModified, location, version]
