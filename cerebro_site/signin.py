"""The settings of sign-in, which docs/sign-in.md explains."""

import json
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import environ

from cerebro_site.errors import SetupError

ROLES = ("administrator", "compliance", "auditor")
HOUR = 3600


@dataclass(frozen=True)
class Provider:
    """The OpenID Connect provider."""

    url: str
    client_id: str
    secret: str = field(repr=False)
    # Who may sign in: each group, or "*" for everyone, with the roles that it gives.
    groups: dict[str, list[str]]
    groups_claim: str = "groups"
    scopes: str = "openid profile email"
    organization: str = "default"


def provider(env: environ.Env) -> Provider | None:
    if not (url := env.str("CEREBRO_OIDC_URL", default="").rstrip("/")):
        return None
    address = urlsplit(url)
    if address.scheme != "https" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise SetupError("CEREBRO_OIDC_URL must start with https://.")
    names = ("client_id", "secret", "groups", "groups_claim", "scopes", "organization")
    given = {name: value for name in names if (value := env.str(f"CEREBRO_OIDC_{name.upper()}", default=""))}
    for name in names[:3]:
        if name not in given:
            raise SetupError(f"With CEREBRO_OIDC_URL, set CEREBRO_OIDC_{name.upper()} too.")
    return Provider(url, groups=_groups(given.pop("groups")), **given)


def _groups(text: str) -> dict[str, list[str]]:
    try:
        groups: dict[str, list[str]] = json.loads(text)
        if groups and all(role in ROLES for roles in groups.values() for role in roles):
            return groups
    except ValueError, AttributeError, TypeError:
        pass
    raise SetupError(
        'CEREBRO_OIDC_GROUPS must be JSON such as {"staff": [], "it": ["administrator"]}. '
        f"The roles are {', '.join(ROLES)}."
    )


def oauth(issuer: str) -> dict[str, object]:
    """Without an issuer, it is whichever of the allowed hosts the client asked."""
    hardened = ("IMPLICIT_GRANT", "PASSWORD_GRANT", "PKCE_METHOD", "ACCESS_TOKEN_TRANSPORT")
    return {
        **{
            f"COMPLIANT_BCP_RFC9700_{name}": True
            for name in (*hardened, "AUTHZ_RESPONSE_ISS", "TOKEN_STORAGE")
        },
        "OIDC_ISS_ENDPOINT": issuer,
        "OAUTH2_VALIDATOR_CLASS": "domains.oauth.validator.Validator",
        "ACCESS_TOKEN_GENERATOR": "domains.oauth.validator.new_secret",
        "ACCESS_TOKEN_EXPIRE_SECONDS": HOUR,
        "REFRESH_TOKEN_EXPIRE_SECONDS": 30 * 24 * HOUR,
        "REFRESH_TOKEN_REUSE_PROTECTION": True,
        "SCOPES": {"read": "Read memories", "write": "Change memories, domains and access"},
        "OAUTH2_GRANT_TYPES_SUPPORTED": ["authorization_code", "refresh_token"],
        "OAUTH2_RESPONSE_TYPES_SUPPORTED": ["code"],
        "OAUTH2_TOKEN_ENDPOINT_AUTH_METHODS_SUPPORTED": ["none"],
        "OAUTH2_PROTECTED_RESOURCE_NAME": "Cerebro",
        "DCR_ENABLED": True,
        # Registration allows http only on the person's own machine, at any port.
        "ALLOWED_REDIRECT_URI_SCHEMES": ["https", "http", "cursor", "vscode", "vscode-insiders"],
        "ALLOW_LOCALHOST_LOOPBACK": True,
    }
