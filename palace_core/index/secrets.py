"""The earlier place of `palace_core.secrets`, until its last importers have moved."""

from palace_core.secrets import MASK, mask, masked_digests

__all__ = ["MASK", "mask", "masked_digests"]
