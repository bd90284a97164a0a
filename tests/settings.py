"""The product's settings, in a data folder and a database that belong to this run of the tests alone.

A process that a test starts with these settings inherits the run, and so uses the same database.
"""

import os
import secrets
from pathlib import Path

import platformdirs

# Each of pytest-xdist's workers is a run of its own.
_variable = "CEREBRO_TEST_RUN" + os.environ.get("PYTEST_XDIST_WORKER", "")
_inherited = _variable in os.environ
_run = os.environ.setdefault(_variable, secrets.token_hex(6))
# PostgreSQL's unprivileged user cannot read root's own cache folder.
_cache = Path("/var/cache") if os.geteuid() == 0 else platformdirs.user_cache_path()

os.environ["CEREBRO_HOME"] = f"/tmp/cerebro-test-{_run}"
os.environ.setdefault("CEREBRO_POSTGRES_FOLDER", str(_cache / "cerebro-tests" / "programs"))
os.environ.setdefault("CEREBRO_MODEL_FOLDER", str(_cache / "cerebro-tests" / "models"))
# As the servers have it. Idle threads would spin on the cores that other tests need.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
for _name in ("CEREBRO_URL", "CEREBRO_TOKEN"):
    os.environ.pop(_name, None)

from cerebro_site.settings import *  # noqa: E402, F403
from cerebro_site.settings import DATABASES  # noqa: E402

# Neither is as in production, which tests/runtime runs. Each test client would list every static file.
WHITENOISE_AUTOREFRESH = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

DATABASES["default"]["TEST"] = {"NAME": f"test_cerebro_{_run}"}
if _inherited:
    DATABASES["default"]["NAME"] = DATABASES["default"]["TEST"]["NAME"]
