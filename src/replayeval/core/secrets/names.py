"""What a name says about the value under it.

A name is read as words, so `DB_PASS`, `dbPass2` and `db.pass` are one name. Each credential word in
it has odds, which the words around it may lower. The highest that is left counts:

    db_password      CERTAIN    any value is a secret
    credentials      LIKELY     unless it is plain words, such as `same-origin`
    stripe_key       POSSIBLE   only if it looks generated
    password_file    UNLIKELY   a setting about a secret
    timeout          NONE
"""

from __future__ import annotations

import re
from enum import IntEnum
from functools import lru_cache


class Odds(IntEnum):
    NONE = 0
    UNLIKELY = 1
    POSSIBLE = 2
    LIKELY = 3
    CERTAIN = 4


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


NAME_HINTS = (
    *("pass", "pw", "psk", "secret", "cred", "auth", "cookie", "jwt", "bearer", "key", "token"),
    *("session", "salt", "pepper", "hmac", "pin", "pat", "sas", "otp", "sig", "code"),
    "community",
)
"""Every name that can announce a secret holds one of these."""

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LONGEST_NAME = 80
# These are read at the end of a word too, as in PGPASSWORD.
_PASSWORD = re.compile(
    r"(?:pass(?:word|wd|wort|phrase|code)s?|^pass|^pwd?|pwd|(?:db|root|bind|admin|user)pw)$"
)
_KEY_PURPOSES = (
    "api|access|auth|private|priv|secret|signing|encryption|subscription|licen[cs]e|master"
    "|account|client|consumer|app|application|admin|shared|preshared|unseal|crypto"
)
_ODDS_OF_WORD = [
    (_PASSWORD, Odds.CERTAIN),
    (re.compile(rf"(?:secret|token|^psk|^sessionid|(?:{_KEY_PURPOSES})keys?)$"), Odds.CERTAIN),
    (re.compile(r"(?:^credentials?|^creds?|^authori[sz]ation|^cookie|^jwt|^bearer)$"), Odds.LIKELY),
    (re.compile(r"(?:secrets|tokens|(?<!by)(?<!com)pass|^auth|^masterauth)$"), Odds.LIKELY),
    (re.compile(r"(?:keys?|^salt|^pepper|^hmac|^pin|^pat|^sas|^t?otp|^cookies)$"), Odds.POSSIBLE),
    (re.compile(r"^community$"), Odds.POSSIBLE),  # That is what SNMP calls a password.
]
# Two words that mean something else together than apart.
_COMPOUND = re.compile(rf"\b(?:(?:{_KEY_PURPOSES}) keys?|pass (?:word|phrase|code)|session id)\b")

# After a credential word, these say which one it is, or how it is written.
_VARIANTS = word_set(
    "value values val hash data base b enc encoded encrypted plain plaintext clear raw text string"
    " str hex pem json content old new current previous next confirm confirmation repeat again"
    " prod production live staging stage dev development test qa uat local ci sandbox default"
    " primary secondary backup admin root ro rw v"
)
# After a credential word, these name a setting about it.
_ATTRIBUTES = word_set(
    "name names ref refs reference type types kind url urls uri endpoint host domain path paths"
    " file files filename dir location arn ttl lifetime expiry expires expiration expire age at"
    " timeout interval days hours minutes seconds ms length len size count limit limits min max"
    " budget usage used policy pattern regex format algorithm alg method methods mode scheme"
    " strategy provider source store backend engine manager header param field label prefix"
    " suffix description hint prompt message title placeholder version enabled required rotation"
    " reset scope scopes issuer audience user username email env var variable stdin command"
    " fingerprint etag namespace region status date time created updated changed details ids"
    " hasher hashers encoder validators rules mount role owner bucket sock socket"
)
# Before a credential word, these make it a count, a cursor, a switch or an identifier.
_OTHER_MEANINGS = {
    "token": word_set(
        "max min num total per input output prompt completion page next prev previous"
        " continuation pagination sync resume stop eos bos pad unk sep cls mask design idempotency"
    ),
    "key": word_set(
        "public pub cache surrogate partition sort range hash shard foreign idempotency"
        " dedup object s row group lookup index unique start end next last evaluated host kms"
        " flag feature project issue translation message label topology hot"
    ),
    "pass": word_set("proxy fastcgi uwsgi scgi grpc render first second single multi two low high"),
    "secret": word_set("existing tls pull"),
}
_VERBS = word_set("require use has is allow enable show hide no skip forgot existing rotate")


@lru_cache(maxsize=4096)
def odds_of(name: str) -> Odds:
    """Return how likely it is that a value under this name is a secret."""
    words = _words_in(name)
    if "redacted" in words:
        return Odds.NONE  # A variable's placeholder ends in the variable's name.
    best = Odds.NONE
    for position, word in enumerate(words):
        odds = _odds_of_word(word)
        if odds:
            odds = min(odds, _limit_before(word, words[:position]))
            odds = min(odds, _limit_after(word, words[position + 1 :]))
            best = max(best, odds)
    return best


def _odds_of_word(word: str) -> Odds:
    for pattern, odds in _ODDS_OF_WORD:
        if pattern.search(word):
            return odds
    return Odds.NONE


def is_password_name(name: str) -> bool:
    """Return whether a person may have chosen the value, so that it can be any word or number."""
    return any(map(_PASSWORD.search, _words_in(name)))


@lru_cache(maxsize=4096)
def last_word(name: str) -> str:
    words: list[str] = _WORD.findall(name[-_LONGEST_NAME:])
    return words[-1].lower() if words else ""


@lru_cache(maxsize=4096)
def _words_in(name: str) -> list[str]:
    """Return a name's words, with compounds joined: `stripeApiKey` is `stripe` and `apikey`."""
    spaced = " ".join(_WORD.findall(name[-_LONGEST_NAME:])).lower()
    return _COMPOUND.sub(lambda match: match[0].replace(" ", ""), spaced).split()


def _limit_before(word: str, before: list[str]) -> Odds:
    """Return the highest odds that a credential word can have after these, as in `max_tokens`."""
    if not before:
        # A bare `key` is nearly always the name of something.
        return Odds.NONE if word in ("key", "keys") else Odds.CERTAIN
    singular = word if word == "pass" else word.removesuffix("s")
    if before[-1] in _OTHER_MEANINGS.get(singular, ()):
        return Odds.UNLIKELY
    # In Kubernetes, a `passwordSecret` is the name of the Secret that holds the password.
    names_a_store = word == "secret" and before[-1] in ("password", "token", "credentials")
    return Odds.POSSIBLE if names_a_store or before[0] in _VERBS else Odds.CERTAIN


def _limit_after(word: str, after: list[str]) -> Odds:
    """Return the highest odds that a credential word can have before these, as in `token_url`."""
    if _VARIANTS.issuperset(after):
        return Odds.CERTAIN
    if after == ["id"]:
        # Vault and Consul call the secret itself a secret id. Other ids only point to one.
        return Odds.POSSIBLE if word == "secret" else Odds.UNLIKELY
    if after[-1] == "id" or not _ATTRIBUTES.isdisjoint(after):
        return Odds.UNLIKELY
    # What follows is not known. It may well say whose password this is, as in `password_alice`.
    if _PASSWORD.search(word) and word != "pass":
        return Odds.CERTAIN if word == "passwords" else Odds.LIKELY
    return Odds.UNLIKELY if word in ("key", "keys") else Odds.POSSIBLE
