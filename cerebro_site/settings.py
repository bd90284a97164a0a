"""Django's settings. An operator changes them through the environment: docs/running.md lists them."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ

from cerebro_site import database, home, navigation, signin, variables
from cerebro_site.monitoring import logs

env = environ.Env()

DEBUG = False
SECRET_KEY = home.secret_key()
PUBLIC_URL = home.public_url()
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    urlsplit(PUBLIC_URL).hostname or "localhost",
    *env.list("CEREBRO_ALLOWED_HOSTS", default=[]),
]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
CSRF_COOKIE_HTTPONLY = True

if PUBLIC_URL.startswith("https:"):  # A proxy ends TLS.
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, urlsplit(PUBLIC_URL).netloc
    # Probes, and programs beside the server, do not pass the proxy. A redirect would lose their bodies.
    SECURE_REDIRECT_EXEMPT = [r"^api/v1/(?!docs)", r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = True
    # With this prefix, a browser lets no neighbouring subdomain set them.
    CSRF_COOKIE_NAME, SESSION_COOKIE_NAME = "__Host-csrftoken", "__Host-sessionid"

RATE_LIMIT = variables.number("CEREBRO_RATE_LIMIT", default=12_000)
METRICS_TOKEN = env.str("CEREBRO_METRICS_TOKEN", default="")
variables.cap_hub_timeouts()
MODEL_FOLDER = Path(env.str("CEREBRO_MODEL_FOLDER", default="") or home.data_folder() / "models")
EVIDENCE_FOLDER = Path(env.str("CEREBRO_EVIDENCE_FOLDER", default="") or home.data_folder() / "evidence")
KEY_FOLDER = home.key_folder()
EMBEDDING_MODEL = env.str("CEREBRO_EMBEDDING_MODEL", default="")
EMBEDDING_URL = env.str("CEREBRO_EMBEDDING_URL", default="")
EMBEDDING_KEY = env.str("CEREBRO_EMBEDDING_KEY", default="")
DEEP = variables.flag("CEREBRO_DEEP")
SOURCE_FOLDERS = env.list("CEREBRO_SOURCE_FOLDERS", default=[])
SOURCE_HOSTS = env.list("CEREBRO_SOURCE_HOSTS", default=[])
ALARM_DESTINATIONS = env.str("CEREBRO_ALARM_DESTINATIONS", default="")

_email = variables.mail_server("CEREBRO_EMAIL_URL")
SENDS_EMAIL = bool(_email)
DEFAULT_FROM_EMAIL = _email.pop("OPTIONS", {}).get("FROM", f"cerebro@{urlsplit(PUBLIC_URL).hostname}")
EMAIL_TIMEOUT = 30
vars().update({name: value for name, value in _email.items() if value})

INSTALLED_APPS = [
    "cerebro_site",
    "api",
    "governance",
    "arcs",
    "sources",
    "memories",
    "domains",
    "ledger",
    "allauth.mfa",
    "allauth.socialaccount",
    "domains.signin.apps.WithoutMiddleware",
    "oauth2_provider",
    "unfold.apps.BasicAppConfig",
    "django.contrib.admin.apps.SimpleAdminConfig",  # The URLs load the pages, so commands do not.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "guardian",
    "pgtrigger",
    "rest_framework",
    "simple_history",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "domains.policy.self_contained",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

# A message can quote a memory, and in a session it would outlast that memory's erasure.
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

ROOT_URLCONF = "cerebro_site.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

DATABASES = {"default": database.connection_settings()}
REPLICAS = database.replicas()
TRANSACTION_SETTINGS = database.transaction_settings()
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "domains.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
CSRF_FAILURE_VIEW = "domains.signin.views.stale_form"
OIDC = signin.provider(env)
REQUIRE_MFA = variables.flag("CEREBRO_REQUIRE_MFA")
OAUTH_ISSUER = PUBLIC_URL if env.str("CEREBRO_URL", default="") else ""
OAUTH2_PROVIDER = signin.oauth(OAUTH_ISSUER)
# The toolkit's own 22 migrations add seconds to a first start. `makemigrations` keeps ours current.
MIGRATION_MODULES = {"oauth2_provider": "domains.oauth.migrations"}
ACCOUNT_ADAPTER = "domains.signin.adapters.AccountAdapter"
MFA_ADAPTER = "domains.signin.adapters.SecondStepAdapter"
SOCIALACCOUNT_ADAPTER = "domains.signin.provider.ProviderAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_RATE_LIMITS = {
    "login_failed": "30/m/ip,5/5m/key,20/h/key",
    "register_client": "60/h/ip",
    "single_sign_on": "120/m/ip",
}
MFA_TOTP_ISSUER, MFA_TOTP_TOLERANCE = "Cerebro", 1
CACHES = {
    "default": {"BACKEND": "domains.signin.cache.JsonCache"},
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

NAVIGATION, UNFOLD = navigation.NAVIGATION, navigation.UNFOLD

# Guardian's tables hold the grants, but only `domains.access` judges them, so its backend is left out.
ANONYMOUS_USER_NAME = None
GUARDIAN_MONKEY_PATCH_USER = GUARDIAN_MONKEY_PATCH_GROUP = False
SILENCED_SYSTEM_CHECKS = ["guardian.W001", "oauth2_provider.W008"]  # Loopback redirects must be http.

TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "cerebro_site.formats"

# Served from the installed packages, so there is nothing to collect.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

# The ASGI front holds each request to its own limit before Django sees it.
DATA_UPLOAD_MAX_MEMORY_SIZE = None
# Recertifying a domain sends a field for each grant that is ticked.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "URL_FORMAT_OVERRIDE": None,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Cerebro",
    "DESCRIPTION": "An organization's shared memory for people and AI agents.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_AUTHENTICATION": [],
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"validatorUrl": None},
    "POSTPROCESSING_HOOKS": [],
}

Q_CLUSTER: dict[str, Any] = {
    "name": "cerebro",
    "orm": "default",
    "cache": "process",
    "broker_class": "ledger.broker.LedgerBroker",
    "workers": 2,
    "queue_limit": 2,
    "poll": 0.2,
    # A new process must load the models again.
    "recycle": 100_000,
    "timeout": 900,
    "retry": 960,
    # A task is never retried: a follower that is still behind is queued anew, and a schedule comes round.
    "max_attempts": 1,
    "ack_failures": True,
    "catch_up": False,
    "save_limit": -1,
    "log_level": "WARNING",
}

# What higher apps do for lower ones. Each is imported when it is first needed, so commands start without it.
FOLLOWERS = [
    "memories.search.embedding.FOLLOWER",
    "governance.tasks.screening.FOLLOWER",
    "governance.tasks.reorganizations.FOLLOWER",
    "governance.privacy.journal.FOLLOWER",
]
# By kind of source. Given who syncs, a folder that the operator allows, the domain's slug and a `Watch`.
SOURCE_READERS = {"transcripts": "arcs.actions.extract.extract_arcs"}
# Given the actor, the kind of credential that was refused, and the domain or memory that it was meant for.
TOLD_OF_CREDENTIALS = "arcs.actions.alarms_own.sound_for_credential"

# The worker runs these functions, which code queues, and those of the schedules. It runs no others.
QUEUED_TASKS = [
    "ledger.followers.take_turns",
    "arcs.tasks.alarms.follow_up",
    "governance.tasks.integrity.check",
    "sources.actions.runs.carry_out",
]

# Each task, and the minutes between its runs.
SCHEDULES = {
    "governance.tasks.integrity.make_checkpoints": 10,
    "governance.tasks.integrity.check_stores": 6 * 60,
    "governance.tasks.activity.count_activity": 1,
    "governance.tasks.mail.announce_approvals": 1,
    "governance.tasks.mail.send_digests": 24 * 60,
    "governance.tasks.staleness.flag_stale": 10,
    "memories.tasks.record_expiries": 1,
    "memories.tasks.derive": 10,
    "governance.tasks.retention.propose": 24 * 60,
    "governance.tasks.last_use.note_use": 15,
    "governance.tasks.reorganizations.discard_drafts": 60,
    "sources.tasks.sync_due": 1,
    "arcs.tasks.attention.warm_arcs": 1,
    "arcs.tasks.alarms.tend": 1,
    "domains.tasks.sweep_sign_ins": 10,
    "cerebro_site.schedules.prune_failures": 24 * 60,
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": logs.JsonFormatter}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Refused requests are the caller's business.
        "django": {"level": "ERROR"},
        # A failed request has a line already, so Django's adds something only if it has an exception.
        "django.request": {"filters": [logs.has_error]},
        "cerebro_site.monitoring": {"level": "INFO" if variables.flag("CEREBRO_LOG_REQUESTS") else "WARNING"},
    },
}
