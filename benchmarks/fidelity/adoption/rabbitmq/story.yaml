config: {address: policies/billing, fields: {definition: {message-ttl: 30}}}
link: {address: limits/checkout, fields: {pattern: billing}}
generated: []
