"""The preset `consul-kv`: Consul's key-value store, as Consul 1.7 behaves.

The key `configs/billing` has the address `kv/configs/billing`. Start at `adapter.py`. `calls.py`
parses a request, `mock.py` answers it, and `exercise.py` makes the requests that `verify` sends.
"""

from replayeval.presets.consul_kv.adapter import ConsulKv

__all__ = ["ConsulKv"]
