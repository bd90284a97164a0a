import io
import zipfile
from contextlib import contextmanager

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from governance.actions.exports import write_export
from ledger import chain, verify
from ledger.models import Entry, Ledger

GUARDED = ("ledger_entry", "memories_memory")


@contextmanager
def unguarded():
    """What the database's owner can always do: switch the triggers off."""
    with transaction.atomic(), connection.cursor() as cursor:
        connection.check_constraints()
        for table in GUARDED:
            cursor.execute(f"ALTER TABLE {table} DISABLE TRIGGER USER")
        yield cursor
        connection.check_constraints()
        for table in GUARDED:
            cursor.execute(f"ALTER TABLE {table} ENABLE TRIGGER USER")


def tamper(statements, **values):
    with unguarded() as cursor:
        cursor.execute(connection.ops.compose_sql(statements, values))


def rechain(world):
    """Give every entry a fresh hash, so that the chain alone shows nothing."""
    previous = chain.GENESIS
    with unguarded():
        for entry in world.entries:
            previous = chain.link(entry.document(), previous)
            Entry.objects.filter(pk=entry.pk).update(chain=previous)
        Ledger.objects.filter(pk=world.organization.pk).update(seq=entry.seq, chain=previous)


def run(command, *arguments):
    """A command's exit status and output."""
    output = io.StringIO()
    try:
        call_command(command, *map(str, arguments), stdout=output)
    except SystemExit as exit:
        return exit.code, output.getvalue()
    return 0, output.getvalue()


def doctor(world, *arguments):
    """The last line of its output, and all of it."""
    status, output = run("doctor", "--organization", world.organization.slug, *arguments)
    state = output.splitlines()[-1]
    assert (status == 0) == (state == "READY")
    return state, output


def export(world):
    file = io.BytesIO()
    write_export(world.operator, file)
    return file.getvalue()


def members(zipped):
    with zipfile.ZipFile(io.BytesIO(zipped)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zip_of(contents):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return file.getvalue()


class Verifier:
    """Runs `cerebro verify` on some bytes, and gives its verdict. What it printed is in `output`."""

    def __init__(self, folder, capsys):
        self.folder, self.capsys = folder, capsys

    def __call__(self, content, *, key=None, checkpoint=None):
        arguments = [self.write("file", content), *(["--key", str(key)] if key else [])]
        if checkpoint:
            arguments += ["--checkpoint", self.write("checkpoint", checkpoint)]
        with pytest.raises(SystemExit) as ended:
            verify.main(arguments)
        self.output = self.capsys.readouterr().out
        verdict = self.output.splitlines()[-1]
        assert ended.value.code == (1 if verdict == "FAILED" else 3 if verdict.endswith("_BREAKS") else 0)
        return verdict

    def write(self, name, content):
        (self.folder / name).write_bytes(content)
        return str(self.folder / name)
