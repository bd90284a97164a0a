"""The address at which the web server listens."""

import errno
import socket
from argparse import ArgumentParser
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPException

from cerebro_site.errors import SetupError

LOOPBACK_OF = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen at (default: %(default)s)")
    parser.add_argument("--port", type=int, default=8000, help="the port to listen at (default: %(default)s)")


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @property
    def url(self) -> str:
        return f"http://{self._authority}"

    @property
    def _authority(self) -> str:
        host = LOOPBACK_OF.get(self.host, self.host)
        return f"[{host}]:{self.port}" if ":" in host else f"{host}:{self.port}"

    def listen(self) -> socket.socket:
        if not self.host or not 0 < self.port < 65536:
            raise SetupError("--host must be an address, and --port a number from 1 to 65535.")
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            return socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise SetupError(
                    f"Port {self.port} is in use. Stop what is using it, or choose another with --port."
                ) from error
            raise SetupError(f"Cannot listen: {error.strerror}. Choose another --host or --port.") from error

    def is_healthy(self) -> bool:
        connection = HTTPConnection(self._authority, timeout=5)
        try:
            # The address that we listen at need not be one of the allowed host names. This one is.
            connection.request("GET", "/healthz", headers={"Host": "localhost"})
            return connection.getresponse().status == 200
        except OSError, HTTPException:
            return False
        finally:
            connection.close()
