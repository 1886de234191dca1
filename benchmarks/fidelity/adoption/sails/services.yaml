services:
  sails:
    url: ${SAILS_URL}
    resources:
      configs: {path: "/config/{id}", key: name, example: {timeout: 1}}
      routes: {path: "/route/{id}", key: name, references: {config: {kind: configs}}}
