"""Signed notes with Ed25519, as c2sp.org/signed-note defines them. Nothing here imports Django."""

import hashlib
import re
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

_ED25519 = b"\x01"
_KEY = re.compile(r"([^\s+]+)\+([0-9a-f]{8})\+([A-Za-z0-9+/]{44})")
_NOTE = re.compile(r"(?P<text>[^\x00-\x09\x0b-\x1f]*\n)\n(?P<signatures>(?:— [^\s+]+ \S+\n){1,100})")


class Unproven(Exception):
    """Something does not show what it claims to. The message says why."""


def encode(data: bytes) -> str:
    return b64encode(data).decode()


def decode(text: str) -> bytes:
    """Base64 in its one right spelling, so that no character of a note can change unnoticed."""
    with suppress(ValueError):
        if encode(data := b64decode(text)) == text:
            return data
    raise Unproven("A hash or a signature is not valid base64.")


@dataclass(frozen=True)
class Key:
    """A public key. As text it is `NAME+ID+BASE64`."""

    name: str
    public: bytes

    @classmethod
    def parse(cls, text: str) -> Self:
        if match := _KEY.fullmatch(text):
            key = cls(match[1], decode(match[3])[1:])
            if str(key) == text:
                return key
        raise Unproven("That is not a public key. One looks like cerebro/org_…+1a2b3c4d+AbCd…")

    @cached_property
    def id(self) -> bytes:
        return hashlib.sha256(self.name.encode() + b"\n" + _ED25519 + self.public).digest()[:4]

    def __str__(self) -> str:
        return f"{self.name}+{self.id.hex()}+{encode(_ED25519 + self.public)}"


class Signer:
    def __init__(self, name: str, seed: bytes) -> None:
        self.private = Ed25519PrivateKey.from_private_bytes(seed)
        self.key = Key(name, self.private.public_key().public_bytes_raw())


def sign(text: str, *signers: Signer) -> bytes:
    """The note of `text`, which ends with a newline. The same text and signers give the same bytes."""
    lines = (f"— {by.key.name} {encode(by.key.id + by.private.sign(text.encode()))}\n" for by in signers)
    return f"{text}\n{''.join(lines)}".encode()


@dataclass(frozen=True)
class Note:
    text: str
    signatures: list[tuple[str, bytes]]

    @classmethod
    def parse(cls, data: bytes) -> Self:
        with suppress(UnicodeDecodeError):
            if match := _NOTE.fullmatch(data.decode()):
                lines = (line.split(" ") for line in match["signatures"].splitlines())
                return cls(match["text"], [(name, decode(signature)) for _, name, signature in lines])
        raise Unproven("It is not a signed note.")

    def is_signed_by(self, key: Key) -> bool:
        for name, signature in self.signatures:
            if (name, signature[:4]) == (key.name, key.id):
                try:
                    Ed25519PublicKey.from_public_bytes(key.public).verify(signature[4:], self.text.encode())
                except InvalidSignature:
                    raise Unproven("Its signature is wrong: it was changed after it was signed.") from None
                return True
        return False

    def signer(self, keys: Iterable[Key]) -> Key:
        """The one of `keys` that signed it. Other signatures, such as a witness's, are passed over."""
        for key in keys:
            if self.is_signed_by(key):
                return key
        raise Unproven("It is not signed by the expected key, nor by one that this key handed over to.")
