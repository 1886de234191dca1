config: {address: pools/billing, fields: {slots: 30}}
link: {address: variables/checkout, fields: {value: billing}}
generated: []
