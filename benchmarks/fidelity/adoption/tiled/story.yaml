config: {address: configs/billing, fields: {metadata: {timeout: 30}}}
link: {address: routes/checkout, fields: {metadata: {config: billing}}}
generated: []
