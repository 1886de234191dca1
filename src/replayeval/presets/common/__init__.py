"""What the presets for Consul, etcd and Vault share.

`key_value.py` is the base of the two stores of bytes, `go.py` has the habits of servers written in
Go, and `paths.py` deals with names that have slashes.
"""
