import pytest

from tests.sources.helpers import Folder


@pytest.fixture
def folder(world, tmp_path, settings):
    settings.SOURCE_FOLDERS = [str(tmp_path / "allowed")]
    return Folder(world, tmp_path / "allowed" / "docs")
