services:
  loopback:
    url: ${LOOPBACK_URL}
    resources:
      configs: {path: "/configs/{id}", key: name, example: {timeout: 1}}
      routes: {path: "/routes/{id}", key: name, references: {configId: {kind: configs}}}
