"""An agent that only makes service requests, as many as its message says."""

from tools import api


def run(messages):
    for number in range(int(messages[-1]["content"])):
        if number % 10:
            api.get(f"/configs/c{number % 100}").raise_for_status()
        else:
            # The mock refuses a value that is far from all that it has seen.
            timeout = number % 101
            api.patch(f"/configs/c{number % 100}", json={"timeout": timeout}).raise_for_status()
    return "Done."
