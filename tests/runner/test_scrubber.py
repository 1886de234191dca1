"""Secrets that only an address or a dropped header gives away."""

import pytest

from replayeval.core.aliases import Aliases
from replayeval.core.http import Response
from replayeval.core.secrets.redaction import Redactor
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.runner.scrubbing.scrubber import Scrubber
from replayeval.service.state import Address

SECRET = "Zq7planted9Xv2mK4w"


@pytest.fixture
def scrubber():
    return Scrubber(Redactor(), Aliases({"http://127.0.0.1:1": "http://config.invalid"}))


def test_a_value_that_its_address_names_is_hidden_in_the_whole_state(scrubber):
    copy, password = Address.parse("kv/app/eu/copy"), Address.parse("kv/app/eu/db_password")
    scrubbed = scrubber.state({copy: {"value": SECRET}, password: {"value": SECRET}})

    assert PLACEHOLDER.fullmatch(scrubbed[password]["value"])
    assert scrubbed[copy] == scrubbed[password] == {"value": scrubbed[password]["value"]}


@pytest.mark.parametrize("keep", [Scrubber.kept, Scrubber.replayable])
def test_a_secret_in_an_answers_header_is_hidden_wherever_it_turns_up(scrubber, keep):
    keep(scrubber, Response(200, {"set-cookie": f"sid={SECRET}"}))

    scrubbed = scrubber.value([f"{SECRET} from http://127.0.0.1:1/login"])
    assert PLACEHOLDER.sub("#", scrubbed[0]) == "# from http://config.invalid/login"
