"""A real installation in a folder of its own, driven through its commands as an operator would."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import httpx2

from cerebro_site.postgres.binaries import program
from domains.bootstrap import DOMAIN

MANAGE = str(Path(__file__).parents[2] / "manage.py")
# One for all, since making one reads every trusted certificate. It keeps no connection open.
HTTP = httpx2.Client(limits=httpx2.Limits(max_keepalive_connections=0), timeout=60)
# The worker gives way to every other process, so on a busy machine it can take minutes to start.
SECONDS_TO_WAIT = 300


def free_port():
    """The connection leaves it in TIME_WAIT: a server can bind it, but the system gives it to nobody else."""
    with socket.create_server(("127.0.0.1", 0)) as listener, socket.create_connection(listener.getsockname()):
        listener.accept()[0].close()
        return listener.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + SECONDS_TO_WAIT
    pause = 0.02
    while not (result := condition()):
        assert time.monotonic() < deadline, "Waited in vain."
        time.sleep(pause := min(pause * 1.5, 0.4))
    return result


def living_processes():
    """The parent and command line of each process, by its id."""
    table = subprocess.check_output(["ps", "-Aww", "-o", "pid=,ppid=,stat=,args="], text=True)
    rows = (line.split(maxsplit=3) for line in table.splitlines())
    return {int(pid): (int(parent), command) for pid, parent, state, command in rows if state[0] != "Z"}


def family_of(pid):
    processes, family = living_processes(), [pid]
    for member in family:
        family += [child for child, (parent, _) in processes.items() if parent == member]
    return set(family)


def wait_for_the_end_of(processes):
    wait_until(lambda: not processes & living_processes().keys())


@contextmanager
def new_installation(name="data", **variables):
    # Not pytest's own temporary folder: under root, the database's user cannot enter that.
    folder = Path(tempfile.mkdtemp(prefix="cerebro-", dir="/tmp"))
    folder.chmod(0o711)
    installation = Installation(folder / name, variables)
    try:
        yield installation
    finally:
        installation.stop()
        shutil.rmtree(folder)


class Installation:
    def __init__(self, home, variables):
        self.home = home
        self.environment = {key: value for key, value in os.environ.items() if key != "DATABASE_URL"}
        self.environment |= {"CEREBRO_HOME": str(home), **variables}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.up = None
        self.first_output = None

    def spawn(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        return subprocess.Popen(
            [sys.executable, MANAGE, *arguments], env=self.environment, text=True, **options
        )

    def run(self, *arguments, text="", **variables):
        return subprocess.run(
            [sys.executable, MANAGE, *arguments],
            env=self.environment | variables,
            input=text,
            capture_output=True,
            text=True,
            timeout=600,
        )

    def psql(self, statements, *arguments):
        """On its running embedded database. `dbshell` would start Django each time."""
        place = ["--host", self.home / "database", "--username", "cerebro", "--dbname", "cerebro"]
        command = [program("psql"), "-XAtq", "-v", "ON_ERROR_STOP=1", *place, *arguments]
        return subprocess.run(command, input=statements, capture_output=True, text=True)

    def sql(self, statements, *arguments):
        result = self.psql(statements, *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def start(self, command="up"):
        """Run `up`, `web` or `worker`, and return all that it printed before it was ready."""
        log = self.home.with_name("up.log")
        with log.open("w") as output:
            place = [] if command == "worker" else ["--port", str(self.port)]
            self.up = self.spawn(command, *place, stdout=output, stderr=output)
        wait_until(lambda: "Ctrl-C" in log.read_text() or self.up.poll() is not None)
        assert self.up.poll() is None, log.read_text()
        self.first_output = self.first_output or log.read_text()
        return log.read_text()

    def stop(self):
        if self.up:
            self.up.terminate()
            self.up.wait(60)

    def end_with(self, number):
        """Send `up` a signal, and give its exit status once nothing that it started is left."""
        family = family_of(self.up.pid)
        self.up.send_signal(number)
        status = self.up.wait(60)
        wait_for_the_end_of(family)
        assert not self.database_is_running
        return status

    def child(self, name):
        """The process id of the `web`, `worker` or `postgres` that `up` started."""
        for pid, (parent, command) in living_processes().items():
            if parent == self.up.pid and re.search(rf"[ /]{name} -", command):
                return pid
        return None

    @property
    def database_is_running(self):
        return (self.home / "database" / "cluster" / "postmaster.pid").exists()

    @property
    def mcp_configuration(self):
        printed = re.search(r"^\{$.*^\}$", self.first_output, re.MULTILINE | re.DOTALL)[0]
        return json.loads(printed)["mcpServers"]["cerebro"]

    @cached_property
    def token(self):
        """The first agent's, unless a test sets another."""
        return self.mcp_configuration["headers"]["Authorization"].removeprefix("Bearer ")

    def request(self, path, payload=None):
        response = HTTP.request(
            "GET" if payload is None else "POST",
            f"{self.url}/api/v1/{path}/",
            json=payload,
            headers={"Authorization": f"Bearer {self.token}"},
        )
        assert response.is_success, response.text
        return response.json()

    def answers(self):
        try:
            return HTTP.get(
                f"{self.url}/api/v1/status/", headers={"Authorization": f"Bearer {self.token}"}
            ).is_success
        except httpx2.TransportError:
            return False

    def memory(self, title, content):
        """A payload that the first agent may save."""
        return {"title": title, "content": content, "domain": DOMAIN, "knowledge_type_id": "Decision"}

    def wait_for_worker(self):
        wait_until(lambda: self.request("status")["backlog"] == 0)
