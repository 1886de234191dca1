import gc
import os
import signal
from pathlib import Path

pytest_plugins = [
    "tests.support.kinto",
    "tests.support.model",
    "tests.support.rest",
    "tests.support.workspace",
    "tests.support.projects",
]

# With the SDKs imported, each full collection takes most of a second.
gc.set_threshold(100_000)

# A folder without certificates, since loading the usual ones takes each new client 20 ms.
os.environ.pop("SSL_CERT_FILE", None)
os.environ["SSL_CERT_DIR"] = str(Path(__file__).parent)

# A shell starts background jobs with Ctrl-C ignored, and the processes of tests would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
