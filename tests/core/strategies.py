"""JSON values that are likely to trip a reader or a writer."""

from hypothesis import settings
from hypothesis import strategies as st

from replayeval.core import jsontext

quick = settings(derandomize=True, database=None, deadline=None, max_examples=150)

LOOKALIKES = [
    *("no", "null", "~", "010", "0x1F", "1e3", "1_000", "12:30", "2023-05-15", ".inf", "<<", "="),
    *("", " ", "\n", "\t", "\r", "- ", ": ", " #", "? ", "---", "...", "|", "*a", "&a", "!t", ","),
    *("'", '"', "\\", "[", "{", "%", "\x00", "\x85", "\u2028", "\ufeff", "é", "😀", "x" * 130),
]
texts = st.text(max_size=8) | st.lists(st.sampled_from(LOOKALIKES), max_size=4).map("".join)
numbers = (
    st.integers(-(10**30), 10**30)
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.sampled_from(["1.10", "1E3", "1e400", "-0.0", "0.10000000000000000001"]).map(
        jsontext.loads
    )
)
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=8,
)
