"""Using replayeval from other testing tools.

Another tool's tests or datasets go in, and results come out in that tool's own terms. The parts are
independent, so start at the one that you need:

    mock_service.py      the mock as an object, with an httpx transport and respx routes
    pytest_plugin/       a suite's cases as tests, and a marker that records and replays any test
    pydantic_evals.py    a pydantic-evals `Dataset`; its workings are in pydantic_evals_adapter/
"""
