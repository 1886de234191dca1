"""The `aws-ssm` preset: Parameter Store, in AWS Systems Manager.

The parameter `/configs/billing` has the address `parameters/configs/billing`.

Start at `adapter.py`. `parameter.py` turns a parameter into a document and back, `calls.py` reads
requests, `account.py` works on the real service, and `reads.py` and `writes.py` are the mock.

The mock was compared with moto, and not with AWS. Where moto and AWS's documentation differ, it
answers unknown or names the field as invented.
"""

from replayeval.presets.aws_ssm.adapter import AwsSsm

__all__ = ["AwsSsm"]
