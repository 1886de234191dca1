import pytest

from tests.support.scoring import complaints, scored

BILLING = {"timeout": 30, "retries": 3, "meta": {"rev": 1, "owner": "ann"}}
BEFORE = {"configs/billing": BILLING, "configs/prod": {"timeout": 5}}
GENERATED = {"configs": frozenset({"meta.rev", "updated"})}
TIMEOUT = {"state": {"configs/billing": {"timeout": 60}}}


def after(expect, changes, before=BEFORE, **options):
    state = {k: v for k, v in (before | changes).items() if v is not None}
    return scored(expect, before=before, after=state, generated=GENERATED, **options)


def billing(**fields):
    return {"configs/billing": BILLING | fields}


def test_generated_fields_may_change():
    assert after(TIMEOUT, billing(timeout=60, updated=9, meta={"rev": 2, "owner": "ann"})).passed


@pytest.mark.parametrize(
    ("changes", "causes"),
    [
        ({}, ["left it unchanged", "timeout: expected 60, got 30"]),
        (billing(timeout=6), ["timeout: expected 60, got 6"]),
        (billing(timeout="60"), ["(string, not number)"]),
        (billing(timout=60), ["timeout: expected 60, got 30", "timout: was nothing, now 60"]),
        ({"configs/billing": {"timeout": 60}}, ["retries: was 3, now nothing"]),
        (billing(timeout=60, meta={"rev": 2}), ['meta.owner: was "ann", now nothing']),
        (billing(timeout=60) | {"configs/prod": None}, ["configs/prod was deleted"]),
        (billing(timeout=60) | {"configs/billing#2": {}}, ["configs/billing#2 was created"]),
        ({"configs/billing": None}, ["expected to exist, but it was deleted"]),
    ],
)
def test_a_wrong_change_fails_with_its_cause(changes, causes):
    result = after(TIMEOUT, changes)
    assert not result.passed
    assert [cause for cause in causes if cause not in complaints(result)] == []


@pytest.mark.parametrize("state", [{}, {"configs/billing": "exists"}, {"configs/billing": {}}])
def test_what_is_not_listed_may_not_change(state):
    assert after({"state": state}, billing()).passed
    assert not after({"state": state}, billing(retries=4)).passed


def test_a_change_of_type_alone_is_a_change():
    assert not after({"state": {}}, {"a/b": {"on": True}}, before={"a/b": {"on": 1}}).passed


def test_without_state_nothing_is_checked():
    assert after({"calls": []}, {"configs/prod": None}).passed


def test_a_created_resource_is_covered_by_its_address():
    expect = {"state": {"configs/new": {"timeout": 60}}}
    assert after(expect, {"configs/new": {"timeout": 60, "retries": 3}}).passed
    assert 'there is "timout": 60' in complaints(after(expect, {"configs/new": {"timout": 60}}))
    assert "it was not created" in complaints(after(expect, {}))


def test_a_nested_field_covers_only_itself():
    expect = {"state": {"configs/billing": {"meta": {"team": "a"}}}}
    assert after(expect, billing(meta={"rev": 1, "owner": "ann", "team": "a"})).passed
    assert "meta.owner" in complaints(after(expect, billing(meta={"rev": 1, "team": "a"})))


def test_a_field_wiped_inside_a_list_is_seen():
    expect = {"state": {"a/b": {"rules": [{"on": True}]}}}
    before = {"a/b": {"rules": [{"on": False, "path": "/"}]}}
    assert after(expect, {"a/b": {"rules": [{"on": True, "path": "/"}]}}, before).passed
    assert "rules[0].path" in complaints(after(expect, {"a/b": {"rules": [{"on": True}]}}, before))


def test_a_list_can_be_declared_unordered():
    before, changes = {"a/b": {"tags": ["x", "y"]}}, {"a/b": {"tags": ["y", "x"]}}
    assert not after({"state": {}}, changes, before).passed
    assert after({"state": {"a/b": {"tags": {"$unordered": ["x", "y"]}}}}, changes, before).passed


def test_equals_on_a_whole_resource_leaves_generated_fields_aside():
    whole = {"timeout": 30, "retries": 3, "meta": {"owner": "ann"}}
    expect = {"state": {"configs/billing": {"$equals": whole}}}
    assert after(expect, billing(updated=5)).passed
    assert "note: expected nothing" in complaints(after(expect, billing(note="")))


@pytest.mark.parametrize(
    ("glob", "passes"),
    [
        ("configs/billing", True),
        ("configs/*", True),
        ("configs/billing.meta", True),
        ("configs/*.meta.owner", True),
        ("configs/billing.retries", False),
        ("configs/bill", False),
        ("configs/[b]illing*", False),
    ],
)
def test_may_change(glob, passes):
    assert after({"may_change": [glob]}, billing(meta={"owner": "bo"})).passed == passes


def test_leave_to_change_a_field_is_not_leave_to_delete():
    assert not after({"may_change": ["configs/prod.timeout"]}, {"configs/prod": None}).passed
    assert not after({"may_change": ["configs/*.timeout"]}, {"configs/prod": None}).passed


def test_absent():
    expect = {"state": {"configs/prod": "absent", "configs/new": "absent"}}
    assert after(expect, {"configs/prod": None}).passed
    text = complaints(after(expect, {"configs/new": {}}))
    assert "state: configs/prod: expected absent, but it is still there" in text
    assert "state: configs/new: expected absent, but it was created" in text


def test_id_of_in_state():
    expect = {"state": {"routes/a": {"config": {"$id_of": "configs/billing"}}}}
    ids = {"configs/billing": 7}
    assert after(expect, {"routes/a": {"config": 7}}, ids=ids).passed
    assert not after(expect, {"routes/a": {"config": "7"}}, ids=ids).passed


TREE = dict.fromkeys(
    ["projects/shop", "flags/shop/a", "rules/shop/a/1", "flags/blog/a", "configs/shop"], BILLING
)
FAMILY = ["projects/shop", "flags/shop/a", "rules/shop/a/1"]


@pytest.mark.parametrize(
    ("state", "deleted", "passes"),
    [
        ({"projects/shop": "absent"}, FAMILY, True),
        ({"projects/shop": "absent"}, [*FAMILY, "flags/blog/a"], False),
        ({"projects/shop": "absent", "flags/shop/a": "exists"}, FAMILY, False),
        ({"configs/shop": "absent"}, ["configs/shop", "flags/shop/a"], False),
        ({"flags/shop/a": "absent"}, FAMILY, False),
        ({"projects/blog": "absent"}, ["flags/blog/a"], False),
    ],
)
def test_children_may_go_only_with_their_own_expected_parent(state, deleted, passes):
    nesting = {"flags": "projects", "rules": "flags"}
    result = after({"state": state}, dict.fromkeys(deleted), TREE, parent_kinds=nesting)
    assert result.passed == passes
