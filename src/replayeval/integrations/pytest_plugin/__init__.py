"""The pytest plugin. pytest loads `hooks`, which loads the rest once a project uses it."""
