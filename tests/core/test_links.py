import pytest

from replayeval.core.http import next_link


@pytest.mark.parametrize(
    ("header", "target"),
    [
        ('</p/1>; rel="prev", </p/3>; rel="next"', "/p/3"),
        ("</p/3>;REL=Next", "/p/3"),
        ('</p/3>; rel = "last next"', "/p/3"),
        ('</p?ids=1,2;x>; title="a, b; <c>"; rel=next', "/p?ids=1,2;x"),
        (r'</p/1>; title="say \"; rel=next\""; rel=prev', None),
        ('</p/1>; rel="next-archive"', None),
        ("</p/1>; rel=prev; rel=next", None),
        ('</p/1>; rel=next; anchor="/other"', None),
        ("</p?rel=next>; rel=self", None),
        ("", None),
    ],
)
def test_the_next_link_is_read_by_rfc_8288(header, target):
    assert next_link({"link": header}) == target
