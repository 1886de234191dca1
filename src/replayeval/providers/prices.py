"""What a model call cost, by the list prices that genai-prices ships."""

from __future__ import annotations

import contextlib

from replayeval.core.http import Response
from replayeval.providers.calls import OLLAMA, ModelCall
from replayeval.providers.formats import FORMATS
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
    for host in _hosts_to_try(call, url):
        with contextlib.suppress(LookupError, ValueError):
            price = calc_price(usage, reply.model, provider_api_url=host).total_price
            # The list also gives 0 for a model that it knows only by name.
            return round(float(price), 8) or None
    return None


def _hosts_to_try(call: ModelCall, url: str) -> list[str | None]:
    """Return where to look for a model's price, best first. None stands for the model's maker."""
    if call.api == OLLAMA:
        return [url]  # A model on one's own machine does not cost what its maker charges.
    return [url, FORMATS[call.api].origin, None]
