"""Secrets that need no name: vendors' tokens, private keys, and passwords in known positions.

A token is known by its vendor's prefix and a generated rest. Its exact length is not asked for,
because vendors change that. Every pattern takes time in proportion to the text.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import unquote

from replayeval.core.secrets.shapes import basic_password
from replayeval.core.secrets.values import Found, is_not_a_value, looks_generated

_PREFIXES = {
    "Anthropic, OpenAI": r"sk-",
    "other model providers": r"gsk_|xai-|pplx-|hf_|r8_|nvapi-|lsv2_|pcsk_|tvly-",
    "Atlassian": r"ATATT|ATCTT|ATBB",
    "Databricks": r"dapi(?=[0-9a-f]{16})",
    "DigitalOcean": r"do[por]_v1_",
    "Docker": r"dckr_[po]at_",
    "Doppler": r"dp\.(?:pt|st|ct|sa)\.(?:\w{1,35}\.)?",
    "GitHub": r"gh[pousr]_|github_pat_",
    "GitLab": r"gl(?:pat|ptt|dt|rt|ft|cbt|imt|oas|soat|agent)-|GR1348941",
    "Google": r"AIza|GOCSPX-|ya29\.(?:c\.)?",
    "Grafana": r"glsa_|glc_",
    "HashiCorp": r"hv[sbr]\.|\w{14}\.atlasv1\.",
    "JFrog": r"AKCp|cmVmdGtu",
    "Linear, Notion, Figma, Postman": r"lin_api_|ntn_|figd_|PMAK-",
    "New Relic, Sentry, Sonar": r"NR(?:AK|II|AA)-|sntry[su]_|sq[upa]_",
    "package registries": r"npm_|pypi-|rubygems_",
    "PlanetScale, Pulumi, Supabase": r"pscale_(?:tkn|pw|oauth)_|pul-|sbp_|sb_secret_",
    "SendGrid, Brevo, Mailgun": r"SG\.[\w-]{16,32}\.|xkeysib-|key-(?=[0-9a-f]{32}\b)",
    "Shopify": r"shp(?:at|ca|pa|ss)_",
    "Slack": r"xox[abeoprs]-|xapp-",
    "Square": r"sq0(?:atp|csp)-",
    "Stripe": r"[sr]k_(?:live|test|prod)_|whsec_",
    "Tailscale, age, Heroku, Netlify": r"tskey-|AGE-SECRET-KEY-|HRKU-|nfp_",
}
_PREFIXED = re.compile(rf"(?<![\w-])(?:{'|'.join(_PREFIXES.values())})(?P<rest>[\w-]{{16,}}+)")
_WHOLE = re.compile(
    r"(?<![\w-])(?:A[KS]IA[A-Z0-9]{16}\b"  # AWS
    r"|eyJ[\w-]{8,}+\.eyJ[\w-]++\.[\w-]+"  # A JSON Web Token
    r"|SK[0-9a-f]{32}\b|[0-9a-f]{32}-us\d\d?\b"  # Twilio, Mailchimp
    r"|[\w.~]{3}\dQ~[\w.~-]{31,34}"  # Microsoft Entra
    r"|[MNO][\w-]{23,25}\.[\w-]{6}\.[\w-]{27,38}\b"  # Discord
    r"|\$(?:2[abxy]|[156y]|apr1|argon2(?:id|i|d))\$[\w./$=,+]{20,})"  # Password hashes
    r"|(?<!\d)\d{8,10}:AA[\w-]{30,}"  # Telegram
    r"|(?<=\bBearer )(?=[\w.~+/-]*\d)[\w.~+/-]{15,}[\w~+/-]=*"
)
_ARGUMENT = r"""["']?(?P<secret>[^\s"'\\$-][^\s"'\\]*+)"""
_SAME_COMMAND = r"\b[^\n|;]{0,200}? "
# Each key is a hint in lower case. Its pattern is tried only on text that holds the hint.
_IN_POSITION = {
    "hooks.slack.com": r"hooks\.slack\.com/\w+/(?:[A-Z0-9]+/){1,3}(?:\d+/)?(?P<secret>\w{8,})",
    "/api/webhooks/": r"discord(?:app)?\.com/api/webhooks/\d+/(?P<secret>[\w-]{16,})",
    "/incomingwebhook/": r"/IncomingWebhook/(?P<secret>\w{16,})",
    "private key": (
        r"PRIVATE KEY(?: BLOCK)?-----(?:\s|\\+[rn]|[A-Z][\w-]+: [^\n\\]{0,80})*+"
        r"(?P<secret>[\w+/=]{8,}+(?:(?:\s|\\+[rn])++[\w+/=]++)*+)"
    ),
    "@tcp(": r"""(?<![\w.-])[\w.-]++:(?!//)(?P<secret>[^\s"']{1,256}?)@tcp\(""",
    "@unix(": r"""(?<![\w.-])[\w.-]++:(?!//)(?P<secret>[^\s"']{1,256}?)@unix\(""",
    "jdbc:oracle": r"""jdbc:oracle:\w+:\w+/(?P<secret>[^\s"'@]++)@""",
    "identified ": r"(?i:identified (?:with \w+ )?by) '(?P<secret>[^'\n]++)'",
    "mysql": rf"\bmysql(?:dump|admin)?{_SAME_COMMAND}-p{_ARGUMENT}",
    " -p ": rf"\b(?:sshpass|(?:docker|podman|az) login|mongo\w*){_SAME_COMMAND}-p {_ARGUMENT}",
    "redis-cli": rf"\bredis-cli{_SAME_COMMAND}-a {_ARGUMENT}",
    "curl ": rf"""\bcurl{_SAME_COMMAND}(?:-u ?|--user[ =])["']?[^\s:]{{0,80}}:{_ARGUMENT}""",
}
_POSITIONS = {hint: re.compile(pattern) for hint, pattern in _IN_POSITION.items()}
# The user and password of a URL.
_USER_INFO = re.compile(
    r"""://(?P<user>[^/\s:@"'?#]*+)(?::(?P<password>"""
    # People leave `@`, `/`, `?` and `#` unescaped. What starts like a port is not a password.
    r"""[^/\s"'?#@]++@\w++[/?#][^\s"'@]{1,256}+(?=@[\w-]+[.:])|[^/\s"'?#]+"""
    r"""|(?!\d{0,5}[$\{]|\d{1,5}[/?#])[^\s"'@]{1,256}+))?@"""
)
# `user:password@host:5432` or `user:password@host/db`.
_WITHOUT_SCHEME = re.compile(
    r"""(?<![^\s"'=])(?!jdbc:)[\w.-]++:(?!//)(?P<secret>[^\s"'@]{1,256}+)@[\w.-]++(?::\d+\b|/\w)"""
)
_BASIC = re.compile(r"Basic ([A-Za-z0-9+/]{8,}+={0,2})")
_LONGEST_USER_NAME = 15


def in_known_formats(text: str) -> Iterator[Found]:
    """Yield each secret that its format or its position gives away. They may overlap."""
    for match in _PREFIXED.finditer(text):
        yield Found(*match.span(), match[0], doubtful=not looks_generated(match["rest"]))
    yield from (Found(*match.span(), match[0]) for match in _WHOLE.finditer(text))
    for match in _BASIC.finditer(text):
        if basic_password(match[1]):
            yield Found(*match.span(1), match[1])
    lowered = text.lower()
    patterns = [pattern for hint, pattern in _POSITIONS.items() if hint in lowered]
    if "@" in text:
        yield from _in_user_info(text)
        patterns.append(_WITHOUT_SCHEME)
    for pattern in patterns:
        for match in pattern.finditer(text):
            if not is_not_a_value(match["secret"]):
                yield Found(*match.span("secret"), match["secret"])


def _in_user_info(text: str) -> Iterator[Found]:
    for match in _USER_INFO.finditer(text):
        part = "password" if match["password"] else "user"
        # Without a password, a long user name is a token, as in `https://TOKEN@github.com`.
        is_token = len(match["user"]) > _LONGEST_USER_NAME
        if (part == "password" or is_token) and not is_not_a_value(match[part]):
            yield Found(*match.span(part), unquote(match[part]))
