config: {address: folders/billing, fields: {rescanIntervalS: 30}}
link: {address: folders/checkout, fields: {label: billing}}
generated: []
