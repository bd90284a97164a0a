from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from django.core.management import CommandError

from governance.evidence import writing_whole


@contextmanager
def writing(path: Path, replaces: Callable[[IO[bytes]], object] | None = None) -> Iterator[IO[bytes]]:
    """A command's output. It takes the place only of an empty file, or of one that `replaces` accepts."""
    with ExitStack() as stack:
        try:
            if path.exists() and not (path.is_file() and _may_go(path, replaces)):
                raise CommandError(f"{path} exists. Choose another name, or remove it first.")
            draft = stack.enter_context(writing_whole(path))
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        yield draft


def _may_go(path: Path, replaces: Callable[[IO[bytes]], object] | None) -> bool:
    with path.open("rb") as file:
        return not path.stat().st_size or bool(replaces and replaces(file))
