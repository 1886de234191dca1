"""What a model call cost, by the list prices that genai-prices ships."""

from __future__ import annotations

import contextlib

from replayeval.core.http import Response
from replayeval.providers.calls import ModelCall
from replayeval.providers.replies import read_reply


def cost_of(call: ModelCall, url: str = "") -> float | None:
    """Return a call's cost in US dollars, or None if its price or its token counts are unknown.

    `url` is where the call went, since hosts ask different prices for one model. Where the host
    is not a known provider, such as a company's gateway, the price of the model's maker applies.
    """
    if not (isinstance(call.response, Response) and call.response.ok):
        return None
    reply = read_reply(call)
    if not (reply.input_tokens or reply.output_tokens):
        return None
    # The price list takes a quarter of a second to import, which a replay should not pay.
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=reply.input_tokens,
        output_tokens=reply.output_tokens,
        cache_read_tokens=reply.cache_read_tokens,
        cache_write_tokens=reply.cache_write_tokens,
    )
    for host in (url, None):
        with contextlib.suppress(LookupError, ValueError):
            return round(
                float(calc_price(usage, reply.model, provider_api_url=host).total_price), 8
            )
    return None
