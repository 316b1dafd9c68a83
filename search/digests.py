"""Stable integer names for texts. They are stored, so the function is part of the index format."""

from hashlib import blake2b


def digest(*parts: str) -> int:
    """Hash the parts to a positive integer that fits a signed 64-bit column."""
    joined = "".join(f"{len(part)}:{part}" for part in parts)
    return int.from_bytes(blake2b(joined.encode(errors="replace"), digest_size=8).digest()) >> 1 or 1
