"""The ways in which text gives a name a value: settings files, URLs, markup, commands and prose.

`values_after` is asked only about names that may announce a secret. What links a name to its value
picks the pattern that reads the value:

    sign       password=X    password: X    "password" => "X"
    element    <password>X</password>
    part       name="password", a blank line, and X, as in a multipart form
    comma      ("password", "X")
    space      --password X    the password is X

The syntax can lower the odds: `password=swordfish` is an assignment, but `password swordfish` may
be half a sentence. The repeats in these patterns are bounded or possessive, so that no text makes a
search slow.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from replayeval.core.secrets.names import Odds, is_password_name

SCHEME = re.compile(r"(?i:bearer|basic|token|apikey) +")

_QUOTE = r"""\\{0,3}["']"""  # Inside JSON, or JSON in JSON, a quote is escaped.
_LINK = re.compile(
    # The name may itself be a value, as in `key="Password" value=` or `<name>..</name><value>`.
    rf"(?:(?:{_QUOTE})?[\s,]{{1,40}}(?:{_QUOTE})?(?i:(?:parameter)?value))?"
    rf"(?:{_QUOTE})?\]?(?P<sign>[ \t]{{0,40}}(?:=>|:=|[:=])[ \t]{{0,40}})"
    r"""|(?P<element></\w+>\s{0,40}<(?i:value|string)>|["']?>)(?:\s{0,40}<!\[CDATA\[)?"""
    r'|(?P<part>"\r\n\r\n)'
    rf"|(?P<comma>{_QUOTE}, ?)(?={_QUOTE})"
    r"|(?P<space>[ \t]{1,40}(?P<verb>is |to )?)"
)
_QUOTED = re.compile(rf"({_QUOTE})(?P<value>(?:(?!\1)(?:\\.|[^\\\n]))++)")
# A query's value ends at the next parameter, or at the punctuation of a sentence around the URL.
_IN_URL = re.compile(r"""(?P<value>(?:\.*+[^&\s"'\\;,<>().])++)""")
# Where the next `name=` or `--flag` starts. A separator that starts none may be part of a password.
_NEXT_PAIR = r"[&,](?:amp;)?[\w.%\[\]-]{1,40}=|;[\w ]{1,40}=| [\w.-]{1,40}=| --?\w"
# What follows `=`: all that is in braces, as in an ODBC string, or else up to the next pair.
_ASSIGNED = re.compile(
    rf"""(?P<value>\{{[^}}\n]{{1,256}}\}}(?=;|$)"""
    rf"""|(?:(?:(?!{_NEXT_PAIR})[&;,().]){{0,8}}+[^&\s"'\\;,<>().])++)"""
)
_REST_OF_LINE = re.compile(
    rf"(?P<value>(?:(?!{_NEXT_PAIR}| #|[ .,;]*+\r?$)[^\r\n]){{1,512}}+)(?= #|[ .,;]*+\r?$)",
    re.MULTILINE,
)
# One word without quotes. `last` matches if only a comment follows it on its line.
_BARE = re.compile(
    rf"""(?:{SCHEME.pattern})?(?![\[{{])(?P<value>(?:[.,;]{{0,8}}+[^\s"'\\,;.])++)"""
    r"(?P<last>;? *+(?:#.*)?\r?$)?",
    re.MULTILINE,
)
# YAML's block of indented lines, after `|` or `>`.
_BLOCK = re.compile(r"[|>][+-]?\r?\n( +)(?P<value>[^\r\n]++(?:\r?\n\1[^\r\n]++)*+)")
_TRIPLE_QUOTED = re.compile(
    r"""("{3}|'{3})\s*+(?P<value>(?:(?!\1).){1,8192}?)\s{0,40}\1""", re.DOTALL
)
# One entry of `["a", "b"]`, and one line of the list or mapping that YAML puts under a name.
_INLINE_ENTRY = re.compile(rf"[\[,]\s{{0,80}}{_QUOTED.pattern}\1")
_BLOCK_ENTRY = re.compile(
    r"""\r?\n(?: *- +| +(?P<key>[\w.-]+): +)(["']?)(?P<value>[^\s"']++)(?<!:)\2"""
    r"(?: +#.*| *)(?=\r?$)",
    re.MULTILINE,
)
_IN_ELEMENT = re.compile(r"\s{0,40}(?P<value>[^<>\s]+?)(?:\]\]>)?\s{0,40}</")
_LINE = re.compile(r"(?P<value>[^\r\n]+)")
# These two match the text before a name that is first on its line.
_LINE_START = re.compile(r"(?:^|\n)(?:export |ENV |ARG )?\Z")
_INDENTED = re.compile(r"(?:^|\n)[ \t]*(?:ENV |ARG |set |setx? )?\Z")
_LOOK_BEHIND = 40
_SHORTEST_IN_PROSE = 6
_WORDS_ABOUT_FLAGS = re.compile(r"[a-z]{1,3}|option|flag|argument|parameter|switch|with|instead")


class Value(NamedTuple):
    start: int
    end: int
    odds: Odds = Odds.CERTAIN
    """The most that this syntax can vouch for."""
    is_url_encoded: bool = False


def values_after(name: re.Match[str]) -> list[Value]:
    """Return where the values of a name stand: usually one or none, but a list has several."""
    link = _LINK.match(name.string, name.end())
    if link is None:
        return []
    if link["sign"] and (entries := _entries(name.string, link.end())):
        return entries
    value = _single_value(name, link)
    return [value] if value else []


def _entries(text: str, position: int) -> list[Value]:
    """Read the list or mapping that starts here, up to its first entry that is not plain text."""
    pattern = _INLINE_ENTRY if text.startswith("[", position) else _BLOCK_ENTRY
    entries = []
    while entry := pattern.match(text, position):
        # A mapping under such a name may hold settings too, so there the value's look decides.
        odds = Odds.POSSIBLE if entry.groupdict().get("key") else Odds.CERTAIN
        entries.append(Value(*entry.span("value"), odds))
        position = entry.end()
    return entries


def _single_value(name: re.Match[str], link: re.Match[str]) -> Value | None:
    """Read the one value that follows a name, in the way that the link between them calls for."""
    text, position = name.string, link.end()
    if link["element"]:
        return _value(_IN_ELEMENT.match(text, position))
    if link["part"]:
        return _value(_LINE.match(text, position))
    if link["comma"]:
        return _value(_QUOTED.match(text, position), Odds.LIKELY)
    if link["space"]:
        is_about_a_flag = link["verb"] and name[0].startswith("-")
        return None if is_about_a_flag else _after_space(name, position)
    for delimited in (_TRIPLE_QUOTED, _QUOTED, _BLOCK):
        if whole := delimited.match(text, position):
            return _value(whole)
    if link["sign"] == "=":
        return _assigned(name, position)
    return _after_colon(name, link["sign"], position)


def is_in_query(name: re.Match[str]) -> bool:
    return name.start() > 0 and name.string[name.start() - 1] in "?&"


def _value(match: re.Match[str] | None, odds: Odds = Odds.CERTAIN) -> Value | None:
    return Value(*match.span("value"), odds) if match else None


def _before(name: re.Match[str]) -> str:
    """Return the few characters that stand before a name."""
    start = name.start() - _LOOK_BEHIND
    # The dot keeps a cut from passing for the start of the text.
    return name.string[: name.start()] if start <= 0 else "." + name.string[start : name.start()]


def _assigned(name: re.Match[str], position: int) -> Value | None:
    """Read `name=value`. In a settings file the value may hold any character, up to the end."""
    text = name.string
    match = (_IN_URL if is_in_query(name) else _ASSIGNED).match(text, position)
    if _LINE_START.search(_before(name)) and (line := _REST_OF_LINE.match(text, position)):
        # A text that is just `TOKEN=x ./deploy` is a command, whose value ends at the space.
        is_command = " " in line["value"] and line.end() == len(text) and name.start() == 0
        match = match if is_command else line
    return Value(*match.span("value"), is_url_encoded=True) if match else None


def _after_colon(name: re.Match[str], sign: str, position: int) -> Value | None:
    """Read `name: value` and `name = value`. In prose any word may follow: "token: the one"."""
    bare = _BARE.match(name.string, position)
    if bare is None:
        return None
    if not sign.endswith((" ", "\t")):
        # Without a space, this may be the middle of an ARN, a scope or a cache key.
        return None if _before(name).endswith(":") else _value(bare, Odds.POSSIBLE)
    return _value(bare) if bare["last"] is not None or _stands_out(bare["value"]) else None


def _after_space(name: re.Match[str], position: int) -> Value | None:
    """Read `--name value`, a directive on a line of its own, or a password in a sentence."""
    text, is_flag = name.string, name[0].startswith("-")
    if quoted := _QUOTED.match(text, position):
        return _value(quoted) if is_flag or is_password_name(name[0]) else None
    bare = _BARE.match(text, position)
    if bare is None or bare["value"].startswith(("-", "(", "`")):
        return None
    if is_flag:
        return None if _WORDS_ABOUT_FLAGS.fullmatch(bare["value"]) else _value(bare)
    is_directive = bare["last"] is not None and _INDENTED.search(_before(name))
    if (is_directive or is_password_name(name[0])) and _mixes_letters_and_digits(bare["value"]):
        return _value(bare, Odds.LIKELY)
    return None


def _stands_out(word: str) -> bool:
    return len(word) >= _SHORTEST_IN_PROSE and not word.isalpha()


def _mixes_letters_and_digits(word: str) -> bool:
    return _stands_out(word) and any(map(str.isdigit, word)) and any(map(str.isalpha, word))
