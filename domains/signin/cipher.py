"""The key of the second steps' secrets. Django's secret key would not do: it may be changed at any time."""

from pathlib import Path

from cryptography.fernet import Fernet
from django.conf import settings

from ledger.key_files import keep_first


def _path() -> Path:
    return Path(settings.KEY_FOLDER) / "second-steps.secret"


def make_key() -> None:
    keep_first(_path(), Fernet.generate_key())


def cipher() -> Fernet:
    return Fernet(_path().read_bytes())
