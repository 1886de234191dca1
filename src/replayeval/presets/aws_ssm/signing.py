"""Signs replayeval's own requests with the credentials that boto3 would find."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from replayeval.adapters import Refused, Request

_REGION_IN_HOST = re.compile(r"(?:^|\.)ssm(?:-fips)?\.([a-z]+(?:-[a-z]+)+-\d+)\.")


class Signer:
    def __init__(self, region: str | None, profile: str | None) -> None:
        self._region, self._profile = region, profile
        self.last_region: str | None = None
        """The region of the latest request that was signed."""

    def signed(self, request: Request) -> Request:
        session = self._session
        from botocore.auth import SigV4Auth
        from botocore.awsrequest import AWSRequest
        from botocore.exceptions import BotoCoreError, ClientError

        in_host = _REGION_IN_HOST.search(urlsplit(request.url).hostname or "")
        unsigned = AWSRequest(request.method, request.url, dict(request.headers), request.body)
        try:
            region = (
                in_host[1] if in_host else self._region or session.get_config_variable("region")
            )
            if not region:
                raise Refused("no AWS region is set; add `region:` to the service")
            credentials = session.get_credentials()
            if credentials is None:
                raise Refused("no AWS credentials were found; set AWS_PROFILE or AWS_ACCESS_KEY_ID")
            SigV4Auth(credentials.get_frozen_credentials(), "ssm", region).add_auth(unsigned)
        except (BotoCoreError, ClientError) as error:
            raise Refused(f"the request could not be signed for AWS: {error}") from None
        self.last_region = region
        headers = {name.lower(): value for name, value in unsigned.headers.items()}
        return replace(request, headers=headers)

    @cached_property
    def _session(self) -> Any:
        # botocore is imported late, since a replay signs nothing and must not need it.
        try:
            from botocore.session import Session
        except ImportError:
            raise Refused('signing for AWS needs botocore: pip install "replayeval[aws]"') from None
        return Session(profile=self._profile)
