"""An OpenAPI document, 3.0 or 3.1, as rules for the mock.

A document goes in, and settings in the notation of a service file come out, which
`service.prior` puts under what traffic showed. Start at `rules.documented`. `document` reads the
file and follows `$ref`, `resources` finds the kinds among its paths, and `shapes` reads schemas.
"""
