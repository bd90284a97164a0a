"""Row-level security. Each table's policies follow from its model, after every migration.

A table with an `organization_id` is walled. The tests refuse any other that is not listed here.
"""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Model

from cerebro_site.database import OPERATOR
from ledger import sql
from ledger.tenancy import SETTING

# Whole while no organization is set, and walled as soon as one is.
DIRECTORY = {
    "domains.Organization": "work across organizations starts from the list of them",
    "domains.User": "a name or a session is all that signing in has",
    "domains.Token": "a token's digest is all that a request has",
    "domains.Beacon": "the token's lookup asks whether any alarm is active; it holds a flag and a number",
    "ledger.Ledger": "the worker looks for ledgers that have grown; it holds a position and a hash",
    "ledger.Cursor": "the worker looks for followers that are behind; it holds a position",
}
# Apps, models and bare tables whose rows belong to no organization.
UNWALLED = {
    "memories.Space": "the installation's embedding model",
    "cerebro_site_fact": "what the installation's machines agree on",
    "api_requestcount": "a count for each token, made before a request's transaction",
    "django_migrations": "names of migrations",
    "django_q": "the queue, whose tasks hold only ids",
    "sessions": "read before anyone is signed in",
    "domains.CacheEntry": "counts of failed sign-ins, by address or by a name's hash",
    "account": "read while signing in",
    "socialaccount": "read while signing in",
    "mfa": "read while signing in",
    "oauth2_provider": "read while signing in",
    "contenttypes": "names of models",
    "auth": "names of permissions",
    "admin": "stays empty: the ledger is the log",
    "guardian": "stays empty: grants have tables of their own",
    "domains.User_groups": "stays empty",
    "domains.User_user_permissions": "stays empty",
}
# Their rows without an organization are built in: every organization reads them, and none writes them.
WITH_BUILT_IN_ROWS = {"memories.KnowledgeType"}

_GIVEN = f"nullif(current_setting('{SETTING}', true), '')"
_IS_OPERATOR = f"current_setting('application_name') = '{OPERATOR}'"

# An error, because a task that forgot its organization would otherwise find nothing to do, for ever.
_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION cerebro_organization() RETURNS text LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
    BEGIN
        IF {_GIVEN} IS NULL AND NOT {{excused}} THEN
            RAISE insufficient_privilege USING MESSAGE = 'No organization is set for this transaction.';
        END IF;
        RETURN {_GIVEN};
    END $$
"""
# `column = organization`, in a form that the planner takes to pass every row and cannot look up in an index.
# So a statement keeps the plan that it has without the policy.
_SAME = "nullif({} = (SELECT cerebro_organization()), false) IS NOT NULL"

_PRESENT = """
    SELECT relname, relrowsecurity, relforcerowsecurity,
        array(SELECT polname::text FROM pg_policy WHERE polrelid = pg_class.oid AND polname ^@ 'cerebro_')
    FROM pg_class WHERE relnamespace = quote_ident(current_schema)::regnamespace AND relkind = 'r'
"""


def tables() -> Iterator[type[Model]]:
    return (model for model in apps.get_models(include_auto_created=True) if not model._meta.proxy)


def organization_column(model: type[Model]) -> str | None:
    if model._meta.label in ("domains.Organization", "domains.HistoricalOrganization"):
        return "id"
    return next((f.column for f in model._meta.concrete_fields if f.column == "organization_id"), None)


def _policies(model: type[Model]) -> dict[str, str]:
    """By name. Names are all that `install` compares, so a changed rule needs a new one."""
    if not (column := organization_column(model)):
        return {}
    if model._meta.label in DIRECTORY:
        return {"cerebro_directory": f"USING (coalesce({column} = (SELECT {_GIVEN}), true))"}
    policies = {"cerebro_own_rows": f"USING ({_SAME.format(column)})"}
    if model._meta.label in WITH_BUILT_IN_ROWS:
        policies["cerebro_built_in"] = f"FOR SELECT USING ({column} IS NULL)"
    return policies


def owner_makes_roles() -> bool:
    return bool(
        sql.run("SELECT 1 FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolcreaterole)")
    )


@transaction.atomic
def install(**_: Any) -> None:
    """As the owner. Only a table that lacks something is locked.

    An owner who cannot make a second role may have to serve requests, so then the policies bind it too.
    """
    binds_owner = not owner_makes_roles()
    connection.check_constraints()  # A table with checks pending cannot be altered.
    with connection.cursor() as cursor:
        cursor.execute(_FUNCTION.format(excused=_IS_OPERATOR if binds_owner else "false"))
        cursor.execute(_PRESENT)
        present = {table: (on, forced, set(names)) for table, on, forced, names in cursor.fetchall()}
        for model in tables():
            table, wanted = model._meta.db_table, _policies(model)
            if forced := bool(wanted) and binds_owner:
                wanted["cerebro_operator"] = f"TO CURRENT_USER USING ((SELECT {_IS_OPERATOR}))"
            if table not in present or present[table] == (bool(wanted), forced, set(wanted)):
                continue
            cursor.execute(
                f'ALTER TABLE "{table}" {"ENABLE" if wanted else "DISABLE"} ROW LEVEL SECURITY, '
                f"{'FORCE' if forced else 'NO FORCE'} ROW LEVEL SECURITY"
            )
            for name in present[table][2]:
                cursor.execute(f'DROP POLICY {name} ON "{table}"')
            for name, rule in wanted.items():
                cursor.execute(f'CREATE POLICY {name} ON "{table}" {rule}')
        _keep_array_indexes(cursor)


def _keep_array_indexes(cursor: Any) -> None:
    """Under a policy, only an operator marked leakproof may use an index, and only a superuser can mark it.

    These two compare elements for equality, which for text raises no error that could quote a hidden row.
    """
    cursor.execute(
        "SELECT oid::regprocedure::text FROM pg_proc WHERE proname IN ('arraycontains', 'arrayoverlap') "
        "AND NOT proleakproof AND current_setting('is_superuser')::boolean"
    )
    for (function,) in cursor.fetchall():
        cursor.execute(f"ALTER FUNCTION {function} LEAKPROOF")
