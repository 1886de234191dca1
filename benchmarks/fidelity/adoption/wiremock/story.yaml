config:
  address: mappings/billing
  fields: {request: {url: /billing}, response: {fixedDelayMilliseconds: 30}}
link: {address: mappings/checkout, fields: {response: {headers: {Location: /billing}}}}
generated: [id, uuid]
