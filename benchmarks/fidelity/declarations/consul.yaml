resources:
  query:
    routes:
      PUT item: {write: replace}
  kv:
    routes:
      PUT item: {write: replace}
      PUT item?cas={revision}: {write: replace}
