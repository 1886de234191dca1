import signal

pytest_plugins = [
    "pytester",
    "tests.support.kinto",
    "tests.support.model",
    "tests.support.rest",
    "tests.support.workspace",
    "tests.support.projects",
]

# A shell starts background jobs with Ctrl-C ignored, and the processes of tests would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
