config: {address: context/billing, fields: {description: "30"}}
link:
  address: segments/checkout
  fields: {constraints: [{contextName: billing, operator: IN, values: ["on"]}]}
generated: [id, createdAt]
