config: {address: flows/billing, fields: {env: [{name: TIMEOUT, type: num, value: "30"}]}}
link: {address: flows/checkout, fields: {env: [{name: CONFIG, type: str, value: billing}]}}
generated: [id]
