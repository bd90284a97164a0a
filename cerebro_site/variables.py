"""Settings from the environment. An empty one is unset, and one that cannot be read is refused by name."""

import os
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from cerebro_site.errors import SetupError

_DAY = 86_400
_FLAGS = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def flag(name: str, *, default: bool = False) -> bool:
    """django-environ takes any word that it does not know for false, which would leave a safeguard off."""
    word = os.environ.get(name, "").strip().lower()
    if word and word not in _FLAGS:
        raise SetupError(f"{name} must be true or false.")
    return _FLAGS.get(word, default)


def number(name: str, *, default: int) -> int:
    digits = os.environ.get(name, "").strip()
    if digits and not digits.isdecimal():
        raise SetupError(f"{name} must be a whole number, such as {default}.")
    return int(digits or default)


def mail_server(name: str) -> dict[str, Any]:
    try:
        return dict(environ.Env.email_url_config(url)) if (url := os.environ.get(name)) else {}
    except ImproperlyConfigured, ValueError:
        raise SetupError(f"{name} must look like smtp+tls://USER:PASSWORD@HOST:587.") from None


def cap_hub_timeouts() -> None:
    """Behind a mirror they are often set to decades, on which httpx2 overflows."""
    for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
        if number(name, default=0) > _DAY:
            os.environ[name] = str(_DAY)
