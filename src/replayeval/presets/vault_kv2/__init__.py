"""The preset `vault-kv2`: Vault's versioned key-value engine, as Vault 2.0 behaves.

The secret `configs/billing` in the mount `secret` has the address `secret/configs/billing`. Start
at `secret.py`, which has the model, and then `adapter.py`. `calls.py` parses a request, `mock.py`
answers it, `seeding.py` makes a secret from a case's fields, and `exercise.py` makes the requests
that `verify` sends.
"""

from replayeval.presets.vault_kv2.adapter import VaultKv2

__all__ = ["VaultKv2"]
