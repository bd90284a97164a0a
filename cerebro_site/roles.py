"""The database role of the web server and the worker, which may read and write rows and nothing else."""

import hmac
import sys
from typing import Any

from django.conf import settings
from django.db import connection
from psycopg import Connection, Error, connect, sql

from cerebro_site import schema

# The default privileges cover the tables that a later migration adds while a server is running.
GRANTS = """
    GRANT CONNECT ON DATABASE {database} TO {role};
    GRANT USAGE ON SCHEMA {schema} TO {role};
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {schema} TO {role};
    GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA {schema} TO {role};
    ALTER DEFAULT PRIVILEGES IN SCHEMA {schema} GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO {role};
    ALTER DEFAULT PRIVILEGES IN SCHEMA {schema} GRANT USAGE, SELECT ON SEQUENCES TO {role};
    REVOKE INSERT, UPDATE, DELETE ON django_migrations FROM {role};
    ALTER ROLE {role} IN DATABASE {database} SET search_path = {schema}, public;
"""


def drop_privileges() -> None:
    """Make every later connection of this process use the application's role, where there can be one."""
    owner = connection.settings_dict
    role = f"{owner['NAME'][:59]}_app"
    # Derived, so that every machine that can connect as the owner arrives at the same one.
    password = hmac.new(
        (owner["PASSWORD"] or settings.SECRET_KEY).encode(), role.encode(), "sha256"
    ).hexdigest()
    try:
        with schema.setup_lock():
            _provide(connection.connection, role, password)
        as_role: dict[str, Any] = connection.get_connection_params() | {"user": role, "password": password}
        connect(**as_role).close()
    except Error as error:
        print(
            f"Warning: running as the database user in DATABASE_URL, because the restricted role {role} "
            f"cannot be used: {str(error).splitlines()[0]}",
            file=sys.stderr,
        )
    else:
        owner.update(USER=role, PASSWORD=password)  # All threads' connections share this dictionary.
    connection.close()


def _provide(owner: Connection, role: str, password: str) -> None:
    with owner.transaction():
        [(schema_name, exists)] = owner.execute(
            "SELECT current_schema, EXISTS (SELECT FROM pg_roles WHERE rolname = %s)", [role]
        )
        names = {
            "role": sql.Identifier(role),
            "schema": sql.Identifier(schema_name),
            "database": sql.Identifier(owner.info.dbname),
        }
        # Hashed here, so that the password is in no statement that a server might log.
        verifier = owner.pgconn.encrypt_password(password.encode(), role.encode()).decode()
        statement = "ALTER ROLE {} LOGIN PASSWORD {}" if exists else "CREATE ROLE {} LOGIN PASSWORD {}"
        owner.execute(sql.SQL(statement).format(names["role"], verifier))
        owner.execute(sql.SQL(GRANTS).format(**names))
