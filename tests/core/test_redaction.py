import base64
import html
import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from replayeval.core.http import FORM_TYPE, Request, Response
from replayeval.core.secrets.finding import credential_variables
from replayeval.core.secrets.redaction import Redactor
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.core.secrets.values import values_in
from tests.support.limits import run_capped

SECRET = "Zq7planted9Xv2mK4w"
AWKWARD = "p@ss/w+rd &=<é>\"x'9"


def b64(text):
    return base64.b64encode(text.encode()).decode()


def stream(*events):
    return "".join(f"event: x\ndata: {json.dumps(event)}\n\n" for event in events)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("authorization", "Bearer {}"),
        ("authorization", "Token {}"),
        ("authorization", "{}"),
        ("proxy-authorization", "Bearer {}"),
        ("x-api-key", "{}"),
        ("api-key", "{}"),
        ("x-custom-token", "{}"),
        ("ocp-apim-subscription-key", "{}"),
        ("openai-organization", "{}"),
        ("openai-project", "{}"),
        ("anthropic-organization-id", "{}"),
        ("mcp-session-id", "{}"),
        ("cookie", "lang=en-GB; sid={}"),
        ("set-cookie", "sid={}; Path=/; HttpOnly"),
        ("set-cookie", 'a=1; Expires=Wed, 21 Oct 2026 07:28:00 GMT, sid="{}"; Secure'),
        ("location", "https://app.test/back?access_token={}&state=1"),
    ],
)
def test_a_secret_in_a_header_is_gone_from_the_whole_message(name, value):
    echo = Response(401, {name: value.format(SECRET)}, f"refused {SECRET}.".encode())
    scrubbed = Redactor().scrub_http(echo)
    assert SECRET not in repr(scrubbed)
    assert PLACEHOLDER.sub("#", scrubbed.body.decode()) == "refused #."


def test_basic_credentials_are_gone_encoded_and_decoded():
    redactor, encoded = Redactor(), b64(f"admin:{SECRET}")
    redactor.notice_http(Request("GET", "/", {"authorization": f"Basic {encoded}"}))
    assert PLACEHOLDER.sub("#", redactor.scrub_text(f"admin {encoded} {SECRET}")) == "admin # #"


NAMED = [
    "https://user:%s@host.test/path",
    "https://%s@host.test/repo.git",
    "postgres://app:%s@db:5432/main",
    "https://host.test/v1?key=%s",
    "/configs?limit=1&api_key=%s&x=1",
    "/login?next=/back?token=%s",
    "/blob?X-Amz-Signature=%s",
    "user=ann&password=%s",
    "DB_PASSWORD=%s\nPORT=1",
    "PGPASSWORD=%s psql",
    "db:\n  password: %s\n  port: 1",
    'password = "%s"',
    "Settings(user='ann', api_key='%s')",
    "{'clientSecret': '%s'}",
    "headers['X-Api-Key'] = '%s'",
    "<login><password>%s</password></login>",
    '--b\r\nContent-Disposition: form-data; name="password"\r\n\r\n%s\r\n--b--',
    "the request had Authorization: Bearer %s, and failed",
    "sent Bearer %s.",
    '{"password": "%s"}',
    '{ "a" : [ {"b": {"refreshToken":"%s"}} ],\n  "n": 1.10 }',
    '{"api_keys": ["%s"]}',
    '{"headers": {"Authorization": "Bearer %s"}}',
    '{"credentials": {"user": "ann", "github": "%s"}}',
    '{"secret": {"value": "%s"}}',
    '{"env": [{"name": "DB_PASSWORD", "value": "%s"}]}',
    '{"mcp_servers": [{"url": "https://mcp.test", "authorization_token": "%s"}]}',
    '{"arguments": "{\\"password\\": \\"%s\\"}"}',
    '{"error": {"message": "bad request: token=%s"}}',
    '{"cut": 1, "password": "%s',
    'cut: {"arguments": "{\\"password\\": \\"%s\\", ',
    'event: error\r\ndata: {"error": {"api_key": "%s"}}\r\n\r\n',
    '{"n": 1}\n{"token": "%s"}\n',
]


@pytest.mark.parametrize("template", NAMED)
def test_a_named_secret_is_replaced_and_nothing_else_changes(template):
    redactor = Redactor()
    scrubbed = redactor.scrub_text(template % SECRET)
    placeholder = Redactor().scrub({"password": SECRET})["password"]
    assert scrubbed == template % placeholder
    assert redactor.scrub_text(scrubbed) == Redactor().scrub_text(scrubbed) == scrubbed
    assert redactor.scrub_text(f"later, {SECRET} alone") == f"later, {placeholder} alone"


@pytest.mark.parametrize(
    "key",
    [
        "sk-proj-" + "aB3" * 10,
        "ghp_" + "aB3" * 12,
        "AKIA" + "AB34" * 4,
    ],
)
def test_well_known_keys_need_no_name(key):
    assert PLACEHOLDER.sub("#", Redactor().scrub_text(f"try {key} now")) == "try # now"


def test_a_private_key_needs_no_name():
    pem = "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
    assert PLACEHOLDER.sub("#", Redactor().scrub_text(pem % f"{SECRET}\n{SECRET}==")) == pem % "#"


@pytest.mark.parametrize(
    "spelling",
    [
        AWKWARD,
        quote(AWKWARD),
        quote(AWKWARD, safe=""),
        quote(AWKWARD, safe="").replace("%2F", "%2f").replace("%2B", "%2b").lower(),
        quote_plus(AWKWARD),
        html.escape(AWKWARD),
        json.dumps(AWKWARD)[1:-1],
        json.dumps(AWKWARD)[1:-1].replace("/", "\\/"),
        json.dumps(json.dumps(AWKWARD)[1:-1])[1:-1],
        repr(AWKWARD)[1:-1],
    ],
)
def test_a_variable_is_replaced_in_every_spelling(spelling):
    scrubbed = Redactor({"DB_PASS": AWKWARD}).scrub_text(f"saw [{spelling}] there")
    assert scrubbed == "saw [redacted-var-DB_PASS] there"


def test_json_escapes_hide_nothing():
    escaped = "".join(f"\\u{ord(character):04x}" for character in SECRET)
    body = f'{{"note": "{escaped}"}}'
    assert Redactor({"TOKEN": SECRET}).scrub_text(body) == '{"note": "redacted-var-TOKEN"}'


@pytest.mark.parametrize("before", ["", "a", "ab", "ann:"])
def test_base64_stays_base64_and_decodes_to_the_stand_in(before):
    scrubbed = Redactor({"TOKEN": SECRET}).scrub({"Value": b64(f"{before}{SECRET} end")})
    assert scrubbed == {"Value": b64(f"{before}redacted-var-TOKEN end")}


def test_a_binary_body_keeps_its_other_bytes():
    body = b"\xff\x00" + SECRET.encode() + b"\x00\xfe"
    scrubbed = Redactor({"TOKEN": SECRET}).scrub_http(Response(200, {}, body))
    assert scrubbed.body == b"\xff\x00redacted-var-TOKEN\x00\xfe"


PIECES = {
    "chat text": lambda piece: {"choices": [{"index": 0, "delta": {"content": piece}}]},
    "chat arguments": lambda piece: {
        "choices": [{"delta": {"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}}]
    },
    "responses": lambda piece: {"type": "response.output_text.delta", "delta": piece},
    "anthropic": lambda piece: {"index": 1, "delta": {"type": "x", "partial_json": piece}},
}


@pytest.mark.parametrize("event", PIECES.values(), ids=PIECES)
@pytest.mark.parametrize(
    ("variables", "text"), [({"TOKEN": SECRET}, f"use {SECRET}."), ({}, f'{{"pwd": "{SECRET}"}}')]
)
def test_a_secret_streamed_in_pieces_is_replaced(event, variables, text):
    pieces = [text[start : start + 3] for start in range(0, len(text), 3)]
    scrubbed = Redactor(variables).scrub_text(stream(*map(event, pieces)))
    whole = Redactor(variables).scrub_text(text)
    assert SECRET not in whole
    assert scrubbed == stream(event(whole), *[event("")] * (len(pieces) - 1))


def test_a_stream_without_secrets_keeps_its_pieces():
    text = stream(*map(PIECES["responses"], ["the to", "ken is", " kept"]))
    assert Redactor({"TOKEN": SECRET}).scrub_text(text) == text


def test_short_and_numeric_secrets_go_only_under_their_own_name():
    value = {"password": "abc", "name": "abc", "passcode": 123456, "port": 123456}
    expected = '{"password": "#", "name": "abc", "passcode": "#", "port": 123456}'
    assert PLACEHOLDER.sub("#", Redactor().scrub_text(json.dumps(value))) == expected
    form = Request("POST", "/?token=abc", {"content-type": FORM_TYPE}, b"name=abc&password=abc")
    scrubbed = Redactor().scrub_http(form)
    assert (
        PLACEHOLDER.sub("#", f"{scrubbed.url} {scrubbed.body}")
        == "/?token=# b'name=abc&password=#'"
    )


def test_everything_under_a_declared_field_is_secret():
    value = {"pin": 42, "Seed": {"words": ["none", "owl"], "set": True}, "size": 42}
    scrubbed = json.dumps(Redactor(fields=["pin", "wallet.seed"]).scrub(value))
    expected = {"pin": "#", "Seed": {"words": ["#", "#"], "set": True}, "size": 42}
    assert json.loads(PLACEHOLDER.sub("#", scrubbed)) == expected


def test_a_word_is_replaced_only_where_it_stands_alone():
    value = {"password": "timeout", "timeout": "timeouts, read_timeout, a timeout."}
    scrubbed = Redactor().scrub(value)
    assert PLACEHOLDER.sub("#", scrubbed["timeout"]) == "timeouts, read_timeout, a #."


def test_distinct_secrets_get_distinct_placeholders_even_when_one_holds_the_other():
    scrubbed = Redactor().scrub({"token": SECRET, "password": f"{SECRET}-longer"})
    assert scrubbed["token"] != scrubbed["password"]
    assert all(map(PLACEHOLDER.fullmatch, scrubbed.values()))


@pytest.mark.parametrize("template", ["%s", "Bearer %s", "ann:%s", "v1.%s"])
def test_a_live_value_and_its_offline_stand_in_scrub_alike(template):
    live = Redactor({"TOKEN": SECRET}).scrub({"authorization": template % SECRET})
    assert live == Redactor().scrub({"authorization": template % "redacted-var-TOKEN"})


@pytest.mark.parametrize("value", [f"Bearer {SECRET}", f"ann:{SECRET}", f"{SECRET}\n"])
def test_the_secret_part_of_a_variable_is_replaced_alone_too(value):
    assert PLACEHOLDER.fullmatch(Redactor({"CONFIG_AUTH": value}).scrub_text(SECRET))


def test_a_secret_is_recognised_from_its_placeholder_and_a_wrong_one_is_not():
    recording = Redactor()
    recording.notice({"password": SECRET})
    recorded = recording.scrub_text(f"Log in with {SECRET}, then with {SECRET}")
    replaying = Redactor()
    assert not replaying.recognise(recorded, "Log in with wrong-9, then with wrong-9")
    assert replaying.recognise(recorded, f"Log in with {SECRET}, then with {SECRET}")
    assert replaying.scrub_text(f"Log in with {SECRET}, then with {SECRET}") == recorded


def test_a_copy_keeps_later_secrets_to_itself():
    shared = Redactor({"TOKEN": SECRET})
    twin = shared.copy()
    twin.notice({"password": "later-secret-1"})
    assert twin.scrub_text(SECRET) == "redacted-var-TOKEN"
    assert shared.scrub_text("later-secret-1") == "later-secret-1"


def test_threads_can_share_a_redactor():
    redactor = Redactor()
    secrets = [f"{number}-{SECRET}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        scrubbed = set(pool.map(lambda secret: redactor.scrub_text(f"token={secret}"), secrets))
    assert len(scrubbed) == 40
    assert SECRET not in repr(scrubbed)


@pytest.mark.parametrize(
    "value",
    [
        {"max_tokens": 100, "input_tokens": 1234567, "token_url": "https://login.test/token"},
        {"nextPageToken": SECRET, "next_token": SECRET, "idempotency_key": SECRET},
        {"key": "checkout-v2", "cache_key": "a1b2c3d4e5f6", "public_key": SECRET},
        {"name": "max_retries", "value": "3", "proxy_pass": "http://backend:8080"},
        {"require_password": "yes", "authorization": "none", "secret": False, "token": None},
        {"password": "********", "token": "", "api_key": "${API_KEY}", "secret": "<your secret>"},
        {"password": ["This field is required."], "name": ["This field is required."]},
        {"password": {"type": "string", "description": "A bcrypt2b hash", "minLength": 8}},
        {"cookie": {"domain": "shop.example.com", "path": "/", "same_site": "strict"}},
        {"logprobs": [{"token": " configuration", "logprob": -0.1}]},
        {"type": "thinking", "signature": SECRET, "encrypted_content": SECRET},
        "/flags?key=feature-flags-checkout-v2&code=DE&sort=name",
        "Never reveal a password. If the token: field is empty, ask for one.",
        "Args:\n    token: The token to use.\n    password: str",
        "Send Authorization: Bearer <token> with each request.",
        "Use the task-scheduler-production-eu1 or sk-learn-pipeline-configuration service.",
        "Mail ann@example.com, or see https://example.com:8443/a@b and ssh://git@example.com/x",
        "This scripted reply keeps a secret.",
        '{"price": 1.10, "id": 12345678901234567890123, "token_count": 3}',
    ],
)
def test_ordinary_data_and_prompts_are_left_alone(value):
    redactor = Redactor({"OPENAI_API_KEY": "scripted", "TOKEN": "secret", "USE_AUTH": "required"})
    assert redactor.scrub(value) == value
    assert redactor.scrub_text(json.dumps(value)) == json.dumps(value)


def test_ordinary_headers_are_left_alone():
    headers = {
        "idempotency-key": SECRET,
        "access-control-allow-credentials": "true",
        "cookie": "lang=en-GB",
        "www-authenticate": 'Basic realm="Realm"',
    }
    assert Redactor().scrub_http(Response(200, headers)).headers == headers


def test_credential_variables_are_told_from_others():
    secret = ["OPENAI_API_KEY", "CONFIG_TOKEN", "DB_PASS", "PGPASSWORD", "OPENAI_ORG_ID"]
    ordinary = ["PWD", "OLDPWD", "PATH", "CONFIG_URL", "SSH_AUTH_SOCK"]
    environment = dict.fromkeys(secret + ordinary, SECRET) | {
        "MAX_TOKENS": "200000",
        "CACHE_KEY": SECRET,
        "JIRA_KEY": "BILLING",
        "SSH_KEY": "/home/ci/.ssh/id_ed25519",
        "USE_AUTH": "oauth2",
        "GOOGLE_APPLICATION_CREDENTIALS": "/etc/gcp/key.json",
    }
    assert list(credential_variables(environment)) == sorted(secret)


FILLER = st.lists(
    st.sampled_from([*" \n\"'\\{}[]:=&,/é", "token", "data: ", "://", "@", "Bearer ", "1.10"])
).map("".join)
PLANTED = st.recursive(
    st.builds(lambda before, after: before + SECRET + after, FILLER, FILLER),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=2)
        | st.dictionaries(st.sampled_from(["a", "token", SECRET]), inner, min_size=1)
        | inner.map(json.dumps)
        | inner.map(lambda value: stream(value))
    ),
    max_leaves=4,
)


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(PLANTED)
def test_a_known_secret_survives_nowhere_and_scrubbing_twice_changes_nothing(value):
    redactor = Redactor({"TOKEN": SECRET})
    scrubbed = redactor.scrub(value)
    assert SECRET not in json.dumps(scrubbed)
    assert redactor.scrub(scrubbed) == scrubbed


def test_large_and_awkward_bodies_take_linear_time():
    # Quadratic work on any of these would take minutes.
    run_capped("""
        import json
        from replayeval.core.secrets.redaction import Redactor

        units = ["a", "token", "token=", "token: ", "token>", 'token:"', "a=", "://a:", "://",
                 "sk-", "Bearer ", "eyJ", "{", "[1]\\n", "\\\\", ".", " ", "A a",
                 "PRIVATE KEY-----\\n", "token=a&", "password ", "--token ", "a:b", "curl ",
                 "\\ntoken=a ", "token: |\\n ", "A" * 60 + "\\n", "a:@tcp(", "<token> ", "sk_live_",
                 'token=["a",', "token:\\n - ", "\\n token: a", "token='''"]
        for unit in units:
            Redactor({"TOKEN": "aaaaaab1"}).scrub({"x": "key: " + unit * (60_000 // len(unit))})
            Redactor().notice({"cookie": unit * (60_000 // len(unit)) + "=!"})
        crowded = Redactor({f"TOKEN_{n}": f"{n}-Zq7planted9X" for n in range(2000)})
        body = json.dumps([{"note": f"has {n}-Zq7planted9X"} for n in range(2000)] * 5)
        assert "planted" not in crowded.scrub_text(body)
    """)


def test_basic_credentials_in_prose_need_no_name():
    scrubbed = Redactor().scrub_text(f"refused Basic {b64(f'ann:{SECRET}')} with {SECRET}")
    assert PLACEHOLDER.sub("#", scrubbed) == "refused Basic # with #"


@pytest.mark.parametrize(
    ("name", "value", "outline"),
    [
        ("authorization", "Bearer abc", "Bearer ..."),
        ("authorization", f"Bearer {SECRET}", "Bearer redacted-var-TOKEN"),
        ("authorization", "Bearer redacted-var-TOKEN", "Bearer redacted-var-TOKEN"),
        ("x-api-key", "none", "..."),
        ("x-signature", "0a1b2c", "..."),
        ("x-debug", "ghp_" + "aB3" * 12, "..."),
        ("x-tenant", f"shop {SECRET}", "shop redacted-var-TOKEN"),
        ("x-tenant", "shop", "shop"),
    ],
)
def test_of_a_credential_in_a_header_only_the_scheme_and_variable_are_kept(name, value, outline):
    assert Redactor({"TOKEN": SECRET}).outline_of_header(name, value) == outline


def test_an_items_name_is_spared_only_from_a_plain_password_that_is_no_variable():
    redactor = Redactor({"DB_PASS": "night-owl"})
    redactor.notice([{"password": "billing"}, {"password": SECRET}])
    assert "billing" not in redactor.scrub_text("billing")
    redactor.spare(["billing", "night-owl", SECRET])
    scrubbed = redactor.scrub_text(f"billing night-owl {SECRET}")
    assert PLACEHOLDER.sub("#", scrubbed) == "billing # #"


@pytest.mark.parametrize("before", [b"\xff", b"\xffa", b"\xffab"])
@pytest.mark.parametrize("secret", [SECRET, "swordfishes"])
def test_a_secret_is_found_in_the_base64_of_bytes_that_are_not_text(before, secret):
    encoded = base64.b64encode(before + b" " + secret.encode() + b" \xfe").decode()
    scrubbed = Redactor({"DB_PASS": secret}).scrub_text(encoded)
    assert base64.b64decode(scrubbed) == before + b" redacted-var-DB_PASS \xfe"


def test_a_password_in_a_query_is_known_by_its_decoded_value():
    redactor = Redactor()
    redactor.notice(f"/login?password={quote_plus(AWKWARD)}")
    assert PLACEHOLDER.fullmatch(redactor.scrub_text(AWKWARD))


def test_a_stored_value_is_every_text_and_every_number_from_1000():
    stored = {"a": ["x", {"pin": 1000}], "ttl": 999, "on": True, "ratio": 1000.5}
    assert list(values_in(stored)) == ["x", "1000"]


def test_a_text_that_was_scrubbed_is_scrubbed_anew_once_another_secret_is_known():
    redactor, text = Redactor({"TOKEN": SECRET}), f"{SECRET} and later-secret-1"
    assert redactor.scrub_text(text) == "redacted-var-TOKEN and later-secret-1"
    redactor.notice({"password": "later-secret-1"})
    assert PLACEHOLDER.sub("#", redactor.scrub_text(text)) == "# and #"


@pytest.mark.parametrize(
    ("value", "scrubbed"),
    [
        ({"password": "a1b2c3", "note": "xa1b2c3x"}, {"password": "#", "note": "x#x"}),
        ({"password": SECRET, SECRET: 1}, {"password": "#", "#": 1}),
        ({"passcode": 100_000, "password": 99_999}, {"passcode": "#", "password": 99_999}),
        ({"token": "1234567890", "pwd_eu": "12345678"}, {"token": "#", "pwd_eu": "#"}),
        ([["db_password", "12345678"]], [["db_password", "#"]]),
        (["login", "--password", "admin", "-v"], ["login", "--password", "#", "-v"]),
        (f"password:{SECRET}", "password:#"),
        ("with password: hunt22 it works", "with password: # it works"),
        ("my password hunter22 works", "my password # works"),
        (f"{'-' * 50}\npassword=two words\ntoken=", f"{'-' * 50}\npassword=#\ntoken="),
        (f"sent Cookie: sid={SECRET}", "sent Cookie: sid=#"),
    ],
)
def test_a_secret_at_the_edge_of_a_rule_is_replaced(value, scrubbed):
    assert PLACEHOLDER.sub("#", json.dumps(Redactor().scrub(value))) == json.dumps(scrubbed)


def test_a_header_with_a_weak_name_is_hidden_if_its_value_looks_generated():
    headers = Redactor().scrub_http(Response(200, {"x-pat": SECRET, "x-salt": "coarse"})).headers
    assert PLACEHOLDER.fullmatch(headers["x-pat"]) and headers["x-salt"] == "coarse"


def test_a_basic_password_may_hold_a_colon():
    redactor = Redactor()
    redactor.notice_http(Request("GET", "/", {"authorization": f"Basic {b64(f'ann:{SECRET}:x')}"}))
    assert PLACEHOLDER.fullmatch(redactor.scrub_text(f"{SECRET}:x"))


@pytest.mark.parametrize("tail", ["\n", "\n\n", "\n\n\n"])
def test_a_file_in_base64_without_padding_is_read(tail):
    scrubbed = Redactor().scrub_text(b64(f"password={SECRET}{tail}").rstrip("="))
    assert PLACEHOLDER.sub("#", base64.b64decode(scrubbed + "==").decode()) == f"password=#{tail}"


@pytest.mark.parametrize("template", ["%s", "%s is it", "It is %s", "[%s] or [b]", "[a] or [%s]"])
def test_a_secret_is_recognised_wherever_its_placeholder_stands(template):
    placeholder = Redactor().scrub({"password": SECRET})["password"]
    assert Redactor().recognise(template % placeholder, template % SECRET)


def test_each_of_many_secrets_is_found():
    redactor = Redactor({f"TOKEN_{number}": f"{number}-{SECRET}" for number in range(400)})
    assert redactor.scrub_text(f"use 399-{SECRET}.") == "use redacted-var-TOKEN_399."


@pytest.mark.parametrize("secret", [SECRET, "hunter22"])
def test_a_secret_is_cut_out_of_base64_that_cannot_be_decoded(secret):
    encoded = b64(f"ann{secret}123456")
    scrubbed = Redactor({"TOKEN": secret}).scrub_text(f"x{encoded}")
    assert "redacted-var-TOKEN" in scrubbed and encoded[4:14] not in scrubbed
