import gzip
import zlib
from contextlib import suppress

import brotli
import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.core.compression import BodyTooLarge, DamagedBody, Decoder, decompressed

quick = settings(derandomize=True, database=None, deadline=None)

ENCODINGS = [
    ("gzip", gzip.compress),
    ("gzip", lambda body: gzip.compress(body[:3]) + gzip.compress(body[3:])),
    ("GZIP", zlib.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("deflate, gzip", lambda body: gzip.compress(zlib.compress(body))),
    ("br", brotli.compress),
    ("zstd", zstandard.compress),
    ("zstd", lambda body: zstandard.compress(body[:3]) + zstandard.compress(body[3:])),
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
@given(st.sampled_from(["gzip", "deflate", "br", "zstd"]), st.text("ab 1é{"), st.integers(1, 40))
def test_json_that_is_only_labelled_compressed_survives(label, text, size):
    body = f'{{"a": "{text}"}}'.encode()
    assert decoded(label, body, size) == body


@quick
@given(st.binary(), st.integers(1, 40))
def test_a_corrupt_body_is_never_passed_on_as_plain(junk, size):
    sent = gzip.compress(b"x")[:10] + junk
    with suppress(DamagedBody):
        assert decoded("gzip", sent, size) != sent


@pytest.mark.parametrize(("label", "encode"), ENCODINGS[:-1])
def test_a_stored_body_must_be_whole_and_within_the_limit(label, encode):
    sent = encode(bytes(range(256)) * 8192)
    with pytest.raises(BodyTooLarge, match="more than 1 MB"):
        decompressed(sent, label, limit=1 << 20)
    with pytest.raises(DamagedBody):
        decompressed(sent[:-3], label)


def test_a_flushed_event_comes_out_before_the_stream_ends():
    event = b'data: {"text": "hello"}\n\n'
    packer, zstd = brotli.Compressor(), zstandard.ZstdCompressor().compressobj()
    assert Decoder("br").feed(packer.process(event) + packer.flush()) == event
    flushed = zstd.compress(event) + zstd.flush(zstandard.COMPRESSOBJ_FLUSH_BLOCK)
    assert Decoder("zstd").feed(flushed) == event
