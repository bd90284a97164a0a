import pytest

from tests.api.helpers import error, message, stored
from tests.cast import draft

# Invented, and put together here so that no scanner takes this file for a leak.
SECRET = "aB3dE5fG7hI9jK1lM2nO4pQ6rS8tU0vW1xY2"
URL = f"https://deploy:{SECRET}@example.org/"
KINDS = {
    "a private key": "-----BEGIN RSA " + f"PRIVATE KEY-----\n{SECRET}\n",
    "a GitHub token": "ghp" + f"_{SECRET}",
    "a URL with a password": URL,
}


@pytest.mark.parametrize(("kind", "text"), KINDS.items(), ids=KINDS)
def test_is_refused_in_every_field_naming_the_kind_and_never_the_value(world, kind, text):
    mid = world.writer.save("Deploys run at night.")
    before = stored(world)
    for field, value in [
        ("title", text),
        ("content", f"Use this:\n{text}"),
        ("tags", ["deploy", text]),
        ("metadata", {"a": [{"b": text}]}),
        ("metadata", {text: 1}),
        ("references", [{"url": "https://example.org", "title": text}]),
        ("reason", text),
    ]:
        for verb, payload in ("save", draft("Deploys.")), ("update", {"mid": mid, "tags": ["x"]}):
            response = world.writer.post(verb, **payload | {field: value})
            assert error(response) == (400, "credential", field)
            assert kind in message(response)
            assert SECRET not in response.text
    assert stored(world) == before


def test_a_references_address_and_cerebros_own_tokens_are_screened(world):
    assert world.writer.refused("save", **draft("Deploys.", references=[{"url": URL}])) == (400, "credential")
    assert world.writer.refused("save", **draft(f"Use {world.writer.token}")) == (400, "credential")


def test_talking_about_credentials_is_fine(world):
    mid = world.writer.save("GitHub tokens start with ghp_. Keep the private key and password in the vault.")
    assert world.reader.mids() == [mid]
