config: {address: namespaces/billing, fields: {Meta: {timeout: "30"}}}
link: {address: variables/checkout, fields: {Items: {config: billing}}}
generated: [CreateIndex, ModifyIndex, CreateTime, ModifyTime, Hash]
