"""Help with writing suites: a first project, expectations from recordings, checks, schemas."""
