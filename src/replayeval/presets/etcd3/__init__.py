"""The preset `etcd3`: the key-value API of etcd's v3 JSON gateway, as etcd 3.4 behaves.

The key `configs/billing` has the address `kv/configs/billing`. Start at `adapter.py`. `calls.py`
parses a request, `mock.py` answers it, and `exercise.py` makes the requests that `verify` sends.
"""

from replayeval.presets.etcd3.adapter import Etcd3

__all__ = ["Etcd3"]
