import codecs
import json
from pathlib import Path

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from replayeval.core import diff, jsontext, limits
from replayeval.core.errors import InvalidFile
from replayeval.core.yaml.builder import Tagged
from replayeval.core.yaml.reader import YamlFile
from replayeval.core.yaml.writer import dump_yaml
from tests.core.strategies import LOOKALIKES, quick, texts, values
from tests.support.limits import run_capped


def read(text, **options):
    return YamlFile(Path("a.yaml"), text, **options).data


@quick
@given(values)
def test_what_is_written_reads_back_the_same(value):
    assert diff.same(read(dump_yaml({"value": value})), {"value": value})


@quick
@given(st.dictionaries(texts, texts | st.lists(texts, max_size=3), max_size=4))
def test_a_yaml_1_1_reader_takes_written_text_as_text(value):
    assert yaml.safe_load(dump_yaml(value)) == value


@quick
@given(values, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_json_is_read_as_json(value, indent, ascii_only):
    text = json.dumps({"value": value}, indent=indent, ensure_ascii=ascii_only)
    text = text.replace("Infinity", "1e400")
    assert diff.same(read(text), json.loads(text))


@quick
@given(st.lists(st.sampled_from([*LOOKALIKES, "a", "!!int ", "!!binary ", "]", "}"])).map("".join))
def test_any_text_gives_a_value_or_a_clear_error(text):
    try:
        file = YamlFile(Path("a.yaml"), text)
    except InvalidFile as error:
        assert str(error).startswith("a.yaml")
    else:
        assert file.line_of(("a",)) >= 1


@pytest.mark.parametrize(
    "number", ["1.10", "12345678901234567890123", "1E3", "1e-07", "1e+22", "-0.0", "60.0", "1e400"]
)
def test_numbers_keep_their_spelling_from_json_to_yaml_and_back(number):
    written = dump_yaml(jsontext.loads(f"[{number}]"))
    assert jsontext.dumps(read(written)) == f"[{number}]"
    assert yaml.safe_load(written) == json.loads(f"[{number}]")


def test_a_lone_surrogate_survives():
    assert read(dump_yaml({"cut": "\ud83d", "whole": "😀"})) == {"cut": "\ud83d", "whole": "😀"}


def test_scalars_follow_yaml_1_2_and_keys_are_text():
    text = "a: [no, On, 010, 0x1F, 12:30, 2023-05-15, 1_000, TRUE, ~, .5, '1']\n1: x\nnull: y"
    scalars = ["no", "On", 10, 31, "12:30", "2023-05-15", "1_000", True, None, 0.5, "1"]
    assert diff.same(read(text), {"a": scalars, "1": "x", "null": "y"})


def test_aliases_are_copies_and_merges_lose_to_written_keys():
    data = read("base: &b {x: [1], y: 1}\nmore: &m {y: 2, z: 2}\nuse: {z: 3, <<: [*b, *m]}")
    assert data["use"] == {"x": [1], "y": 1, "z": 3}
    assert data["use"]["x"] is not data["base"]["x"]


def test_short_collections_take_one_line_and_long_text_is_a_block():
    value = {"args": {"name": "a", "tags": [1, 2]}, "text": "one\ntwo"}
    assert dump_yaml(value) == "args: {name: a, tags: [1, 2]}\ntext: |-\n  one\n  two\n"


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, mark, encoding, newline):
    path = tmp_path / "a.yaml"
    path.write_bytes(mark + "é: |\n  one\n  two\nb: 1\n".replace("\n", newline).encode(encoding))
    file = YamlFile(path)
    assert (file.data, file.line_of(("b",))) == ({"é": "one\ntwo\n", "b": 1}, 4)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("a: 1\nb: 2\na: 3", 3, 'duplicate key "a"'),
        ("1: x\n'1': y", 2, 'duplicate key "1"'),
        ("a:\n\tb: 1", 2, "a tab in the indentation"),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> x\n", 2, "merge conflict"),
        ("a:\n  - x\n<<<<<<< HEAD\n  - y\n=======\n  - z\n>>>>>>> x\n", 3, "merge conflict"),
        ("<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> x\n", 1, "merge conflict"),
        ("a: 1\nb: {c: [1, 2", 2, "not valid YAML"),
        ('a: 1\nb: "cut', 2, "not valid YAML"),
        ("é: é\nb: \x07", 2, "a control character"),
        ("a: 1\n---\nb: 2", 2, "a second YAML document"),
        ("a: 1\nb: *nowhere", 2, "unknown alias"),
        ("a: &loop [*loop]", 1, "unknown alias"),
        ("a: {{ x }}", 1, "a key must be text"),
        ("a: 1\nb: !!python/object/apply:os.getcwd []", 2, "is not supported"),
        ("a: 1\n<<: 3", 2, "merges a mapping"),
    ],
)
def test_a_mistake_names_its_line_and_cause(text, line, cause):
    with pytest.raises(InvalidFile, match=cause) as refusal:
        read(text)
    assert str(refusal.value).startswith(f"a.yaml:{line}: ")


def test_a_key_with_a_colon_may_be_blank():
    text = 'a: "\u2028é😀"\n😀 :\nb: {"é": , c: }\nd: !!null\n'
    data = YamlFile(Path("a.yaml"), text).data
    assert (data["😀"], data["b"], data["d"]) == (None, {"é": None, "c": None}, None)


def test_merge_markers_inside_text_are_only_text():
    value = {"patch": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> x\n"}
    assert read(dump_yaml(value)) == value


def test_foreign_tags_are_kept_as_data():
    data = read("a: !!python/object/apply:os.getcwd []\nb: !!binary aGk=", foreign=True)
    assert data == {"a": Tagged("python/object/apply:os.getcwd", []), "b": b"hi"}


def test_a_value_that_is_not_spelled_out_gets_the_line_of_what_holds_it():
    file = YamlFile(Path("a.yaml"), "cases:\n  - name: a\n  - name: b\n    user: hi\n")
    assert [file.line_of(("cases", 1, key)) for key in ("user", "missing")] == [4, 3]


@pytest.mark.parametrize(("version", "cause"), [("2", "Upgrade"), ("true", "a whole number")])
def test_an_unreadable_format_is_refused(version, cause):
    with pytest.raises(InvalidFile, match=cause):
        YamlFile(Path("a.yaml"), f"format: {version}").check_format(1)


def test_nesting_is_allowed_up_to_the_limit():
    text = "[" * limits.NESTING + "]" * limits.NESTING
    assert read(dump_yaml(read(text))) == jsontext.loads(text)


def test_runaway_files_are_refused_in_little_memory():
    run_capped("""
        from pathlib import Path
        from replayeval.core.errors import InvalidFile
        from replayeval.core.yaml.reader import YamlFile

        def chain(first, link, count):
            return f"a0: &a0 {first}\\n" + "".join(
                f"a{n + 1}: &a{n + 1} {link.replace('*', f'*a{n}')}\\n" for n in range(count))

        for text, cause in [
            (chain("{}", "[*, *, *, *, *, *, *, *, *]", 30), "aliases expand"),
            (chain("x" * 100_000, "[*, *, *, *, *, *, *, *, *]", 30), "aliases expand"),
            (chain("1", "[*]", 200), "nested more than"),
            ("[" * 1_000_000, "nested more than"),
            ("- " * 1_000_000, "nested more than"),
        ]:
            try:
                YamlFile(Path("a.yaml"), text)
            except InvalidFile as error:
                assert cause in error.cause, error
            else:
                raise AssertionError(cause)
    """)
