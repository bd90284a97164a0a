"""Runs a Django command with as much of the database as it needs."""

import multiprocessing
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
import psycopg
from django.core.management import BaseCommand, ManagementUtility
from django.db import OperationalError

from cerebro_site import collector, home, schema
from cerebro_site.errors import SetupError

# `up` starts the database itself, once it knows that it can run.
NEED_NO_DATABASE = {
    "check",
    "collectstatic",
    "diffsettings",
    "download",
    "findstatic",
    "makemigrations",
    "spectacular",
    "up",
}
# These must work when a migration does not.
NEED_NO_TABLES = {"dbshell", "showmigrations", "sqlmigrate"}
# These move one organization's text, mostly into a file, so they get the second wall as requests do.
UNDER_ROW_SECURITY = {"arcs", "export", "report"}
# Django and its packages bring these, which would go past the ledger or past row-level security.
NOT_OURS = {
    "changepassword": "Use `cerebro login NAME`.",
    "createsuperuser": "Use `cerebro adduser NAME --role administrator`.",
    **dict.fromkeys(("flush", "loaddata"), "Use `cerebro restore` or `cerebro import`."),
    **dict.fromkeys(("qcluster", "runserver", "testserver"), "Use `cerebro up`."),
    **dict.fromkeys(
        ("clean_duplicate_history", "clean_old_history", "populate_history"),
        "The ledger proves every version. To remove text, use `cerebro erase` or a retention period.",
    ),
}


@contextmanager
def _database_for(command: str) -> Iterator[None]:
    from cerebro_site import machines, roles  # These need Django to be set up.

    with ExitStack() as stack:
        if command == "migrate":
            stack.enter_context(schema.connected())
            stack.enter_context(schema.migrating())
        elif command in NEED_NO_TABLES:
            stack.enter_context(schema.connected())
        elif command not in NEED_NO_DATABASE:
            stack.enter_context(schema.migrated())
            machines.join()
        if command in UNDER_ROW_SECURITY:
            roles.drop_privileges()
        yield


class _Utility(ManagementUtility):
    def fetch_command(self, subcommand: str) -> BaseCommand:
        if advice := NOT_OURS.get(subcommand):
            raise SetupError(f"Cerebro does not run {subcommand}. {advice}")
        with collector.importing():
            command = super().fetch_command(subcommand)
        # Around `execute`, so that --help and mistyped arguments are answered without a database.
        command.execute = _database_for(subcommand)(command.execute)  # type: ignore[method-assign]
        return command


def _in_words(error: Exception) -> str:
    """A fault of the machine, such as a full disk, a closed folder or a lost connection."""
    if isinstance(error, OSError):
        return f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."
    return "The database failed: " + str(error).partition("\n")[0]


def run(arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "cerebro_site.settings"
    # django-q2 forks anyway. Under Python's default, the lock that its import makes starts a tracker process.
    multiprocessing.set_start_method("fork", force=True)
    warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")
    # Unwind on these signals too, or the embedded database would be left running.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, signal.default_int_handler)
    # Before the settings are read.
    if arguments[:1] == ["up"] and "--demo" in arguments:
        home.switch_to_demo()
    try:
        home.refuse_root_in_anothers_folder()
        with collector.importing():
            django.setup()
        _Utility(["cerebro", *arguments]).execute()
    except SetupError as error:
        sys.exit(str(error))
    except (OSError, OperationalError, psycopg.OperationalError) as error:
        if "--traceback" in arguments:
            raise
        sys.exit(_in_words(error))
    except KeyboardInterrupt:
        sys.exit(130)
