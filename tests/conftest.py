pytest_plugins = [
    "pytester",
    "tests.support.kinto",
    "tests.support.model",
    "tests.support.rest",
    "tests.support.workspace",
    "tests.support.projects",
]
