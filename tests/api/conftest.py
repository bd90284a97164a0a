import socket
import threading

import httpx2
import pytest
import uvicorn
from django.db import connection


@pytest.fixture(scope="module")
def server_url(django_db_setup, django_db_blocker):
    """The real ASGI application, on a thread of this process. Use it with `committed_world`."""
    from cerebro_site.asgi import create_application

    application = create_application()  # MCP's session manager can be started only once.
    server = uvicorn.Server(uvicorn.Config(application, http="httptools", ws="none", log_config=None))
    with django_db_blocker.unblock(), socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        while thread.is_alive() and not server.started:
            thread.join(0.02)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()
        # Its threads keep their connections, which would stop the test database from being dropped.
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() "
                "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )


@pytest.fixture
def http(server_url, committed_world):
    """A client of that server, with the writer's token."""
    headers = {
        "Authorization": f"Bearer {committed_world.writer.token}",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
    }
    with httpx2.Client(base_url=server_url, headers=headers, timeout=60) as client:
        yield client
