"""Help with writing suites: a first project, expectations, checks, schemas, inputs to `learn`."""
