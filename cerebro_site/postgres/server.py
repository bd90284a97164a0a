"""The embedded server. The first process that needs it starts it, and the last one to leave stops it."""

import fcntl
import os
import shutil
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from psycopg import pq
from psycopg.conninfo import make_conninfo

from cerebro_site import home
from cerebro_site.errors import SetupError
from cerebro_site.locks import locked, take_alone
from cerebro_site.postgres.binaries import program
from cerebro_site.postgres.folders import as_server_user, database_folder, make_folders, socket_folder

NAME = "cerebro"  # Of the database, and of its owner.
PORT = 5432  # Only names the socket's file: nothing listens on TCP.


def address() -> dict[str, str]:
    return {"host": str(socket_folder()), "port": str(PORT), "user": NAME, "dbname": NAME}


@contextmanager
def running() -> Iterator[None]:
    with locked(home.data_file("database-users.lock"), fcntl.LOCK_SH) as membership:
        try:
            ensure_started()
            yield
        finally:
            with locked(home.data_file("database-control.lock")):
                if take_alone(membership) and is_up():
                    _run("pg_ctl", "stop", "--pgdata", _cluster(), "--mode=fast", "--timeout=600")
                # Before the next one to leave looks for company.
                fcntl.flock(membership, fcntl.LOCK_UN)


def ensure_started() -> None:
    with locked(home.data_file("database-control.lock")):
        make_folders()
        if not _cluster().exists():
            _create_cluster()
        process = None
        while (state := _ping()) != pq.Ping.OK:
            if state == pq.Ping.NO_ATTEMPT:
                raise SetupError("A variable such as PGSERVICE or PGSSLMODE has a wrong value. Unset it.")
            if process is None and state == pq.Ping.NO_RESPONSE:
                process = _start()
                # A dead server that is not waited for keeps its id, and the next one takes it for alive.
                threading.Thread(target=process.wait, daemon=True).start()
            elif process is not None and process.poll() is not None:
                last_lines = "\n".join(_log().read_text(errors="replace").splitlines()[-5:])
                raise SetupError(f"PostgreSQL did not start. The end of {_log()}:\n{last_lines}")
            time.sleep(0.02)


def is_up() -> bool:
    return _ping() in (pq.Ping.OK, pq.Ping.REJECT)


def _configuration() -> dict[str, object]:
    megabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2**20
    for_index_builds = min(megabytes // 16, 512)
    return {
        "listen_addresses": "",
        "port": PORT,
        "unix_socket_directories": '"{}"'.format(str(socket_folder()).replace('"', '""')),
        "fsync": "on",
        "timezone": "UTC",
        "jit": "off",
        "shared_buffers": f"{min(megabytes // 8, 1024)}MB",
        "maintenance_work_mem": f"{for_index_builds}MB",
        # A parallel build would ask /dev/shm for all of that, and a container's holds 64 MB.
        "min_dynamic_shared_memory": f"{for_index_builds + 64}MB",
        # Reads back what was in memory at the last stop, so that the first queries do not wait for the disk.
        "shared_preload_libraries": "pg_prewarm",
        "max_wal_size": "4GB",
        "random_page_cost": 1.1,
        # A prepared plan lasts until its table is analyzed, and a batch can outgrow one in seconds.
        "autovacuum_naptime": "10s",
        # Erased text must not live on in the log. Statements, their errors and their details can all hold it.
        "log_min_messages": "log",
        "log_min_error_statement": "panic",
        "log_error_verbosity": "terse",
        "log_statement": "none",
        "log_checkpoints": "off",
    }


def _cluster() -> Path:
    return database_folder() / "cluster"


def _log() -> Path:
    return home.data_file("postgresql.log")


def _ping() -> int:
    return pq.PGconn.ping(make_conninfo("", connect_timeout=10, **address()).encode())


def _create_cluster() -> None:
    # Built aside and renamed, so that an interrupted first start leaves nothing half made.
    draft = _cluster().with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    locale = ["--encoding=UTF8", "--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
    _run("initdb", "--pgdata", draft, "--username", NAME, "--auth-local=trust", "--auth-host=reject", *locale)
    # Without that setting it would report success after an error.
    _run(
        "postgres", "--single", "--exit_on_error=on", "-D", draft, "postgres", text=f"CREATE DATABASE {NAME}"
    )
    draft.rename(_cluster())


def _start() -> subprocess.Popen[bytes]:
    settings = [f"--{name}={value}" for name, value in _configuration().items()]
    _log().touch(mode=0o600)
    with _log().open("ab") as log:
        return subprocess.Popen(
            [program("postgres"), "-D", _cluster(), *settings],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,  # Other processes may still need it after a Ctrl-C in this terminal.
            **as_server_user(),
        )


def _run(name: str, *arguments: str | Path, text: str = "") -> None:
    result = subprocess.run(
        [program(name), *arguments], input=text, capture_output=True, text=True, **as_server_user()
    )
    if result.returncode:
        raise SetupError(f"PostgreSQL's {name} failed:\n{result.stderr.strip()}")
