import pytest
from django.conf import settings

from governance.screening import Entailment


@pytest.fixture(scope="session")
def entailment():
    pytest.importorskip("sentence_transformers", reason="needs the extra `deep`")
    return Entailment(settings.MODEL_FOLDER, download=True)
