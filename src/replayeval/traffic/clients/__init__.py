"""One module for each HTTP client. Each is imported only once the user has imported its client."""
