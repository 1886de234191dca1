config: {address: projects/billing, fields: {attributes: {tier: "30"}}}
link: {address: flags/checkout, fields: {attributes: {owner: billing}}}
generated: [id, self, related]
