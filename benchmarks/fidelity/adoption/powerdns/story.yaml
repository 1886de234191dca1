config: {address: zones/billing., fields: {account: "30"}}
link: {address: tsigkeys/checkout, fields: {algorithm: hmac-sha256}}
generated: [key]
