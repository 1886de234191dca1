"""Both sides of each rule: the forms that hold a credential, and the settings that resemble them.

Every credential here is made up.
"""

import base64
import json

import pytest

from replayeval.core.secrets.redaction import Redactor
from replayeval.core.secrets.replacing import PLACEHOLDER, hashed_placeholder
from replayeval.core.secrets.shapes import with_claims

SECRET = "7c1e90ab44f2d6Zq7x3K"
CHOSEN = "hunter22"


def words(text):
    return text.split()


def b64(text):
    return base64.b64encode(text.encode()).decode()


def filled(form, secret):
    return json.loads(json.dumps(form).replace("%s", secret))


def scrubbed_text(value, redactor=None):
    return json.dumps((redactor or Redactor()).scrub(value))


@pytest.mark.parametrize(
    "name",
    words("""DB_PASS dbPass db.pass smtp-pass PGPASSWORD password2 password_prod passwordOld
    PASSWD pw
    db_pwd MYSQL_PWD rootpw bindpw secret_key_base SECRET_KEY apikey APIKey API_KEY_STAGING api_keys
    tokens passwords secrets creds credentials psk auth requirepass client-key-data sslpassword
    password_for_replica AUTHTOKEN token_2 keystorePassphrase basicAuth"""),
)
@pytest.mark.parametrize("secret", [SECRET, CHOSEN])
def test_a_name_is_read_in_any_spelling_or_number(name, secret):
    assert Redactor().scrub({name: secret}) == {name: hashed_placeholder(secret)}


@pytest.mark.parametrize(
    "name",
    words("""STRIPE_KEY sendgridKey tls.key salt SecretID github_pat token_for_ci hmac routing_key
    snmp_community"""),
)
def test_under_a_weak_name_only_a_generated_value_is_a_secret(name):
    assert SECRET not in scrubbed_text({name: SECRET})
    assert Redactor().scrub({name: "checkout-v2"}) == {name: "checkout-v2"}


FORMS = [
    {"Name": "DB_PASSWORD", "Value": "%s"},
    {"Key": "app/db_password", "Value": "%s"},
    {"ParameterKey": "DbPassword", "ParameterValue": "%s"},
    {"key": b64("app/db_password"), "value": "%s"},
    {"op": "replace", "path": "/db/password", "value": "%s"},
    {"name": "API_TOKEN", "value": {"stringValue": "%s"}},
    {"passwords": {"alice": "%s"}},
    {"tokens": ["%s"]},
    {"kty": "oct", "k": "%s"},
    [["X-Api-Key", "%s"]],
    ["DB_PASS=%s"],
    ["serve", "--password", "%s", "--port", "1"],
    ["mysql", "-uroot", "-p%s"],
    ["redis-cli", "-a", "%s"],
    "A=1\nDB_PASS=%s\n",
    "export DB_PASS='%s'",
    "DB_PASS=%s # rotated in May\n",
    "ENV DB_PASSWORD %s\n",
    "requirepass %s\n",
    "machine h.test login ann password %s",
    "[db]\npassword = %s\n",
    "db:\n  password: |\n    %s\n  port: 1",
    "env:\n- name: DB_PASSWORD\n  value: %s\n",
    "'password' => '%s',",
    "define('DB_PASSWORD', '%s');",
    '<add key="DbPassword" value="%s"/>',
    "<name>db.password</name>\n<value>%s</value>",
    "<key>Password</key><string>%s</string>",
    '<entry key="password">%s</entry>',
    "<password><![CDATA[%s]]></password>",
    "Server=db;User Id=sa;Password=%s;Initial Catalog=x",
    "host=db password=%s sslmode=require",
    "jdbc:postgresql://db/x?user=a&password=%s&ssl=true",
    "jdbc:oracle:thin:scott/%s@db:1521/x",
    "redis://:%s@db:6379/0",
    "app:%s@tcp(db:3306)/x",
    "app:%s@db.internal:5432/x",
    "serve --api-key %s --port 1",
    "java -Ddb.password=%s -jar a.jar",
    "curl -s -u ann:%s https://h.test",
    "docker login -u ann -p %s h.test",
    "CREATE USER a IDENTIFIED BY '%s';",
    "ALTER ROLE a PASSWORD '%s';",
    "The password is %s.",
    "-----BEGIN RSA PRIVATE KEY-----\r\n%s\r\n-----END RSA PRIVATE KEY-----",
    "-----BEGIN PRIVATE KEY-----\\n%s\\n-----END PRIVATE KEY-----",
    "-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 1\n\n%s\n-----END PGP",
    "https://hooks.slack.com/services/T000/B000/%s",
    {"key": "LICENCE", "value": "%s", "masked": True},
    {"name": "upstream", "value": "%s", "isSensitive": True},
    {"variable_type": "Password", "default_value": "%s"},
    "tokens:\n  - reader\n  - '%s'  # ours\nport: 80\n",
    "api_keys:\r\n- %s\r\n- %s\r\nport: 80",
    'api_keys = [\n  "%s",\n  "%s",\n]\nhosts = ["db7"]',
    "{'passwords': ['%s'], 'host': 'db7'}",
    '[db]\npassword = """\n%s\n"""\nhost = "db7"',
    "credentials:\n  user: ann\n  password: %s\n  region: eu-west-1\n",
]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("secret", [SECRET, CHOSEN])
def test_a_secret_is_found_in_each_form_and_nothing_else_changes(form, secret):
    expected = filled(form, hashed_placeholder(secret))
    assert Redactor().scrub(filled(form, secret)) == expected
    assert Redactor().scrub(json.dumps([filled(form, secret)])) == json.dumps([expected])
    assert Redactor().scrub(expected) == expected


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("postgres://app:%s@db.internal/x", f"{SECRET}#1"),
        ("amqp://app:%s@db.internal/x", f"ab/{SECRET}"),
        ("amqp://app:%s@db.internal/x", f"ab@{SECRET}"),
        ("amqp://app:%s@db.internal/x", f"a@b/{SECRET}"),
        ("DB_PASSWORD=%s\n", f"ab&{SECRET}"),
        ("A=1\nDB_PASSWORD=%s\nB=2", f"a<b'c {SECRET}"),
        ("run -e DB_PASSWORD=%s image", f"ab,(c&{SECRET}"),
        ("Driver=x;Pwd=%s;Uid=a", f"{{a;{SECRET}}}"),
        ("password: %s\n", f"a,b;{SECRET}"),
    ],
)
def test_a_password_with_punctuation_goes_whole(form, secret):
    assert PLACEHOLDER.sub("%s", Redactor().scrub(form % secret)) == form


@pytest.mark.parametrize(
    "prefix",
    words("sk_live_ rk_test_ whsec_ ghs_ gho_ glpat- npm_ hf_ hvs. dop_v1_ shpat_ xapp- pypi-"),
)
def test_a_vendors_token_needs_no_name(prefix):
    assert (
        Redactor().scrub(f"try {prefix}{SECRET}.") == f"try {hashed_placeholder(prefix + SECRET)}."
    )


@pytest.mark.parametrize("file", ['{"password": "%s"}', "A=1\nDB_PASS=%s\n" + "# padding\n" * 9])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes])
def test_a_file_in_base64_is_read_and_stays_base64(file, encode):
    scrubbed = Redactor().scrub({"blob": encode((file % SECRET).encode()).decode()})
    assert base64.b64decode(scrubbed["blob"]).decode() == file % hashed_placeholder(SECRET)


def test_an_encoded_password_decodes_to_the_placeholder_of_the_plain_one():
    scrubbed = Redactor().scrub({"data": {"password": b64(CHOSEN)}, "log": f"used {CHOSEN}"})
    placeholder = hashed_placeholder(CHOSEN)
    assert scrubbed == {"data": {"password": b64(placeholder)}, "log": f"used {placeholder}"}
    assert Redactor().scrub(scrubbed) == scrubbed


@pytest.mark.parametrize(
    "value",
    [
        {"existingSecret": "billing", "tlsSecret": "shop-tls", "imagePullSecrets": ["regcred"]},
        {"secretName": "db-7f9c8b6d5x2k", "secretKeyRef": {"name": "db", "key": "password"}},
        {"passwordSecret": "db-creds", "auth": "auth0"},
        {"secrets": ["db-password", "tls-v2"], "SecretId": "prod/db", "tokens": ["hello", "you"]},
        {"max_token": 200000, "token": 4000000, "tokens": "150000", "token_ttl": "86400000"},
        {"password_min_length": 12, "password_policy": "strict2", "password_hashing": "argon2"},
        {"password_file": "/run/secrets/db", "password": "/run/secrets/db", "token": "env:TOKEN"},
        {"password": "$(DB_PASS)", "secret": "arn:aws:secretsmanager:eu:1:secret:db-AbCdEf"},
        {"credentials": "same-origin", "authorization": "rbac", "auth": "oauth2", "jwt": "HS256"},
        {"cookie": "session", "reset_password": "/reset", "forgot_password": "Lost it?"},
        {"token_type": "access", "token_id": SECRET, "api_key_header": "X-Api-Key2"},
        {"rotate_secret": "weekly", "token": {"expires": "2027-01-01T00:00:00Z", "ttl": "30d"}},
        {"s3_key": f"logs/{SECRET}", "kms_key": SECRET, "primary_key": "id", "key": SECRET},
        {"bypass": "cache1", "compass": "north1", "first_pass": "lint2", "passenger": "ann1"},
        {"author": SECRET, "monkey": "bobo12", "tokenizer": "cl100k_base", "keywords": ["a1b2c3"]},
        {"ssh_key": f"ssh-ed25519 {SECRET} ann", "pass_rate": "0.95", "pass_through": "x2y"},
        {"required": ["password", "username"], "scopes": ["token", "read:user"]},
        {"name": "password_policy", "value": "strict2"},
        {"commit": "9fceb02d0ae598e95dc970b74767f19372d61af8", "note": b64("nothing to see here")},
        ["serve", "--password-file", "/run/db", "--no-password", "db", "-p", "8080"],
        "Use the --password option, or pass --token to sign in.",
        {"key": "REGION", "value": "eu-west-1", "masked": False, "type": "string"},
        {"name": "pin", "type": "password", "value": None, "label": "Your PIN"},
        "secrets:\n  - db-password\nauth:\n  method: ldap\n  host: ldap2.example.com\n",
        "password:\nport: 8080\n",
        "secrets:\n  - name: tls2\n",
        'tokens = ["if", "else"]',
        "mkdir -p build2 && ssh -p 2222 ann@host",
        "image: registry.test:5000/app@sha256:9fceb02d0ae598e95dc970b74767f193",
        "git@host.test:team/repo.git, mailto:ann@example.com, 12:30@office",
        "max_tokens=200000 token_count: 1234567",
        "npm_config_registry_mirror_url and hf_hub_download_timeout_seconds",
        'The secret "billing" was not found. Basic authentication/authorization is off.',
    ],
)
def test_ordinary_settings_are_left_exactly_as_they_are(value):
    assert Redactor().scrub(value) == value
    assert Redactor().scrub(json.dumps(value)) == json.dumps(value)


def test_in_a_yaml_mapping_each_line_is_judged_by_its_own_name_too():
    text = f"credentials:\n  password: {CHOSEN}\n  staging: {SECRET}\n  user: ann\n"
    expected = text.replace(CHOSEN, hashed_placeholder(CHOSEN))
    assert Redactor().scrub(text) == expected.replace(SECRET, hashed_placeholder(SECRET))


def jwt(claims):
    parts = [b'{"alg":"HS256"}', json.dumps(claims).encode(), SECRET.encode()]
    return ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)


def segments(token):
    return [base64.urlsafe_b64decode(part + "=" * (-len(part) % 4)) for part in token.split(".")]


def test_a_jwt_keeps_its_claims_and_loses_its_signature():
    token = jwt({"exp": 100, "sub": "ann", "api_key": CHOSEN})
    scrubbed = Redactor().scrub(token)
    _, claims, signature = segments(scrubbed)
    assert json.loads(claims) == {"exp": 100, "sub": "ann", "api_key": hashed_placeholder(token)}
    assert signature != SECRET.encode()
    assert Redactor().scrub({"access_token": scrubbed}) == {"access_token": scrubbed}
    later = with_claims(scrubbed, lambda claims: claims | {"exp": 200})
    assert json.loads(segments(later)[1])["exp"] == 200


def following(cassette, variables=None):
    redactor = Redactor(variables)
    redactor.follow(lambda: json.dumps(cassette))
    return redactor


def test_a_replay_scrubs_as_its_recording_did_under_other_rules():
    token = jwt({"exp": 100})
    given = {"DB_PASS": SECRET, "existingSecret": "billing", "max_token": 200000, "jwt": token}
    recorded = given | {
        name: hashed_placeholder(str(given[name]))
        for name in ("existingSecret", "max_token", "jwt")
    }
    assert following(recorded).scrub(given) == recorded
    assert CHOSEN not in scrubbed_text({"password": CHOSEN}, following(recorded))


def test_a_variable_that_was_not_there_for_the_recording_changes_no_replay():
    given = {"name": "shop2024", "password": CHOSEN}
    recorded = Redactor().scrub(given)
    assert following(recorded, {"A_TOKEN": "shop2024", "B_PASS": CHOSEN}).scrub(given) == recorded


def test_a_stored_secret_goes_wherever_it_stands_however_short():
    redactor = Redactor()
    for secret, field in (("x9z", "code"), ("42", "level"), ("admin", "login")):
        redactor.notice_stored(secret, [field])
    value = {
        "Level": 42,
        "login": "admin",
        "size": 42,
        "said": "x9z, not ax9z, for the admin",
        "encoded": b64("x9z"),
        "file": b64("the code that we use is x9z"),
    }
    code = hashed_placeholder("x9z")
    assert redactor.scrub(value) == {
        "Level": hashed_placeholder("42"),
        "login": hashed_placeholder("admin"),
        "size": 42,
        "said": f"{code}, not ax9z, for the admin",
        "encoded": b64(code),
        "file": b64(f"the code that we use is {code}"),
    }
