"""Statements that every request runs, compiled once and prepared on the server.

The ORM takes several times longer to compile such a statement than PostgreSQL takes to run it. These helpers
keep the queryset or the model as the only definition, and pay for compiling it once per process.
"""

import dataclasses
import inspect
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, wraps
from operator import attrgetter
from types import SimpleNamespace
from typing import Any

import psycopg
from django.db import connections, models
from django.db.models import QuerySet
from django.db.models.query import ModelIterable, get_related_populators
from pydantic_core import to_json


class _Unawaited(psycopg.Cursor[Any]):
    """The cursor of a statement that gives nothing back."""


def _cursor(kind: type[psycopg.Cursor[Any]]) -> Any:
    """A cursor that binds on the server, wrapped as Django's own are, so errors and query counts agree."""
    connection = connections["default"]  # Once: each use of Django's proxy looks it up again.
    connection.close_if_health_check_failed()
    connection.ensure_connection()
    cursor: Any = kind(connection.connection)
    return (
        connection.make_debug_cursor(cursor) if connection.queries_logged else connection.make_cursor(cursor)
    )


def run(statement: str, params: Sequence[Any] | dict[str, Any] = (), *, binary: bool = False) -> list[Any]:
    with _cursor(psycopg.Cursor) as cursor:
        cursor.cursor.format = psycopg.pq.Format(binary)
        cursor.execute(statement, params)
        return cursor.cursor.fetchall() if cursor.cursor.pgresult.nfields else []


def send(statement: str, params: Sequence[Any]) -> None:
    """Run a statement for its effect alone. Under `pipelined`, the next statement raises its error."""
    with _cursor(_Unawaited) as cursor:
        cursor.execute(statement, params)


@contextmanager
def pipelined() -> Iterator[None]:
    """Go on while PostgreSQL carries out what `send` and `insert` gave it. Other statements still wait.

    Use it inside a transaction. COPY and `QuerySet.iterator` do not work under it.
    """
    database = connections["default"]
    with database.wrap_database_errors, database.connection.pipeline() as pipeline:

        def waiting(execute: Any, statement: str, params: Any, many: bool, context: Any) -> Any:
            result = execute(statement, params, many, context)
            if not isinstance(context["cursor"].cursor, _Unawaited):
                with database.wrap_database_errors:
                    pipeline.sync()
            return result

        with database.execute_wrapper(waiting):
            yield


def array(ids: Sequence[int | str]) -> str:
    """Numbers or ids as an array's text. psycopg writes a list element by element, which is slow."""
    return "{" + to_json(ids).decode()[1:-1] + "}"


def lock_names(names: Iterable[str]) -> None:
    """Hold a lock on each name until the transaction ends. Taken in one order, so they never deadlock."""
    keys = sorted({zlib.crc32(name.encode()) for name in names})
    send("SELECT count(pg_advisory_xact_lock(key)) FROM unnest(%s::bigint[]) AS key", [keys])


class AnyOf(models.Lookup):
    """`column = ANY(list)`. Unlike `IN`, its SQL is the same for a list of any length."""

    prepare_rhs = False

    def __init__(self, column: str, values: Sequence[Any]) -> None:
        super().__init__(models.F(column), values)

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, params = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s)", (*params, self.rhs)


class Checked(models.Func):
    """A condition that is tested on each row, and never chooses an index or becomes a join.

    Until its tables are next analyzed, PostgreSQL takes a new organization or domain to have one row, and
    would then read all of it again for each row of an outer query.
    """

    template, output_field = "(%(expressions)s) IS TRUE", models.BooleanField()


class _Argument(models.Expression):
    """Stands for an argument while a queryset is compiled."""

    def __init__(self, path: str) -> None:
        super().__init__(output_field=models.Field())
        self.path = path
        self.read = attrgetter(path)

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", (self,)


def _stand_in(name: str, value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return SimpleNamespace(**{f.name: _Argument(f"{name}.{f.name}") for f in dataclasses.fields(value)})
    return _Argument(name)


class _Compiled:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self.model = queryset.model if queryset._iterable_class is ModelIterable else None
        self.compiler: Any = queryset.query.get_compiler(queryset.db)
        self.statement, self.params = self.compiler.as_sql()
        converters = self.compiler.get_converters([column for column, *_ in self.compiler.select])
        # Rows are fetched in binary, which psycopg reads in C, and in which it parses JSON by itself.
        self.converters = {
            at: (steps, column)
            for at, (steps, column) in converters.items()
            if not isinstance(column.output_field, models.JSONField)
        }
        if self.model:
            self.own = self.compiler.klass_info["select_fields"]
            self.names = [self.compiler.select[index][0].target.attname for index in self.own]
            # The stubs describe a later Django, in which this takes a fourth argument.
            self.related = get_related_populators(self.compiler.klass_info, self.compiler.select, queryset.db)  # type: ignore[call-arg]

    def fetch(self, arguments: SimpleNamespace) -> list[Any]:
        values = (p.read(arguments) if isinstance(p, _Argument) else p for p in self.params)
        rows = run(self.statement, [array(v) if isinstance(v, list) else v for v in values], binary=True)
        if self.converters:
            rows = list(self.compiler.apply_converters(rows, self.converters))
        return [self._instance(row) for row in rows] if self.model else rows

    def _instance(self, row: Sequence[Any]) -> models.Model:
        assert self.model
        instance: models.Model = self.model.from_db(
            "default", self.names, row[self.own[0] : self.own[-1] + 1]
        )
        for populator in self.related:
            populator.populate(row, instance)
        for name, index in self.compiler.annotation_col_map.items():
            setattr(instance, name, row[index])
        return instance


def prepared[**P, Row](build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Turn a function that builds a queryset of models or tuples into one that returns its rows.

    `build` runs once, with stand-ins for its arguments (and for the fields of those that are dataclasses).
    It may pass them to filters, and lists of ids to `AnyOf`, but must not look at their values.
    """
    names = list(inspect.signature(build).parameters)
    compiled: _Compiled | None = None

    @wraps(build)
    def fetch(*args: P.args, **kwargs: P.kwargs) -> list[Row]:
        nonlocal compiled
        arguments = dict(zip(names, args, strict=False), **kwargs)
        if compiled is None:
            stand_ins = {name: _stand_in(name, value) for name, value in arguments.items()}
            compiled = _Compiled(build(**stand_ins))  # type: ignore[call-arg]
        return compiled.fetch(SimpleNamespace(**arguments))

    return fetch


@cache
def _insertion(model: type[models.Model], with_id: bool) -> tuple[str, list[Any]]:
    fields = [f for f in model._meta.concrete_fields if with_id or f is not model._meta.auto_field]
    columns, places = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    return f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({places})", fields


def insert(instances: Sequence[models.Model]) -> None:
    """Like `bulk_create` of one model's instances, without reading generated ids back."""
    statement, fields = _insertion(type(instances[0]), instances[0].pk is not None)
    database = connections["default"]
    rows = [[f.get_db_prep_save(getattr(each, f.attname), database) for f in fields] for each in instances]
    if len(rows) == 1:
        send(statement, rows[0])
    else:
        with _cursor(_Unawaited) as cursor:
            cursor.executemany(statement, rows)


def save(instance: models.Model) -> None:
    """Like `Model.save`, and quick for a new row that brings its own id."""
    if instance._state.adding and instance.pk:
        insert([instance])
        instance._state.adding, instance._state.db = False, "default"
    else:
        instance.save()
