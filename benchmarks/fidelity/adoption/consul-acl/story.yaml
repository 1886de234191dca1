config: {address: policies/billing, fields: {Description: "30"}}
link: {address: roles/checkout, fields: {Description: billing}}
generated: [ID, Hash, CreateIndex, ModifyIndex]
