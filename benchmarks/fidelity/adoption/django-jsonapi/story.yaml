config: {address: configs/billing, fields: {attributes: {timeout: 30}}}
link:
  address: routes/checkout
  fields: {relationships: {config: {data: {type: Config, id: {$id_of: configs/billing}}}}}
generated: [id]
