import gc
import signal

pytest_plugins = [
    "tests.support.kinto",
    "tests.support.model",
    "tests.support.rest",
    "tests.support.workspace",
    "tests.support.projects",
]

# With the SDKs imported, each full collection takes most of a second.
gc.set_threshold(100_000)

# A shell starts background jobs with Ctrl-C ignored, and the processes of tests would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
