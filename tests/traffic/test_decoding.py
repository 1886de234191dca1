import gzip
import zlib
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.traffic.decoding import Decoder

quick = settings(derandomize=True, database=None, deadline=None)

ENCODINGS = [
    ("gzip", gzip.compress),
    ("gzip", lambda body: gzip.compress(body[:3]) + gzip.compress(body[3:])),
    ("GZIP", zlib.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("deflate, gzip", lambda body: gzip.compress(zlib.compress(body))),
    ("identity", bytes),
]


def decoded(label, sent, size):
    decoder = Decoder(label)
    chunks = [decoder.feed(sent[start : start + size]) for start in range(0, len(sent), size)]
    return b"".join(chunks) + decoder.feed(b"", last=True)


@quick
@given(st.sampled_from(ENCODINGS), st.binary(), st.integers(1, 40))
def test_any_body_survives_however_it_is_split(encoding, body, size):
    label, encode = encoding
    assert decoded(label, encode(body), size) == body


@quick
@given(st.sampled_from(["gzip", "deflate"]), st.text("ab 1é{"), st.integers(1, 40))
def test_json_that_is_only_labelled_compressed_survives(label, text, size):
    body = f'{{"a": "{text}"}}'.encode()
    assert decoded(label, body, size) == body


@quick
@given(st.binary(), st.integers(1, 40))
def test_a_corrupt_body_is_never_passed_on_as_plain(junk, size):
    sent = gzip.compress(b"x")[:10] + junk
    with suppress(zlib.error):
        assert decoded("gzip", sent, size) != sent
