"""The secrets here are invented, and put together at run time so that scanners pass this file."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.credentials import credential_in, masked
from tests.text.texts import texts

RANDOM = "q7Zk2Lm9Xv4Rt8Bn" * 4
BEGIN = "-----BEGIN RSA " + "PRIVATE KEY-----"
JWT = f"eyJ{RANDOM[:17]}.eyJ{RANDOM[:30]}.{RANDOM[:43]}"
SECRETS = [
    ("a private key", f"{BEGIN}\n{RANDOM}"),
    ("a private key", f'{{"key": "{BEGIN}\\n{RANDOM}"}}'),
    ("a private key", f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{RANDOM}"),
    ("an AWS access key", "AKIA" + RANDOM[:16].upper()),
    ("an AWS secret key", f"aws_secret_access_key = {RANDOM[:40]}"),
    ("a GitHub token", f"ghp_{RANDOM[:36]}"),
    ("a GitLab token", f"glpat-{RANDOM[:20]}"),
    ("a Google API key", f"AIza{RANDOM[:35]}"),
    ("a Slack token", f"xoxb-1234567890-{RANDOM[:24]}"),
    ("a Stripe key", f"sk_live_{RANDOM[:24]}"),
    ("an Anthropic API key", f"sk-ant-api03-{RANDOM}"),
    ("an OpenAI API key", f"sk-proj-{RANDOM}"),
    ("a Cerebro token", "cerebro_" + "3fa9" * 16),
    ("a JSON Web Token", f"https://example.com/?token={JWT}"),
    *(
        ("a URL with a password", f"postgres://app:{password}@db/main")
        for password in ("hunter2", "p@ss1", "a/b9Xk", "yourk9Z!", "correct-horse-battery")
    ),
]


@pytest.mark.parametrize(("kind", "secret"), SECRETS)
def test_a_credential_is_named_by_its_kind(kind, secret):
    assert credential_in(f"Use `{secret}` to sign in.") == kind


@pytest.mark.parametrize(
    "text",
    [
        "Rotate the database password every 90 days. GitHub tokens start with ghp_ and AWS keys with AKIA.",
        f"Keys open with {BEGIN} and live in /home/deploy/secrets/production/keys",
        f"A file with {BEGIN} was removed in commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        f"{BEGIN}\n<your key>\n-----END RSA PRIVATE KEY-----",
        "ghp_" + "x" * 36,
        "xoxb-1234-your-token-here",
        "See the page glpat-rotation-procedure-for-runners.",
        f"task-{RANDOM}",
        f"https://links.example.com/l/{JWT}/s/1",
        "postgres://user:password@host/db",
        "postgres://app:${DB_PASSWORD}@db, redis://:<password>@cache and amqp://app:****@queue",
        "https://x-access-token:$GITHUB_TOKEN@example.com",
        "ssh://git@example.com:22/repo and https://example.com:8080/@dana",
        "http://example.com:8080?to=dana@example.com",
        "docker://alpine:3.20@sha256:9fceb02d",
    ],
)
def test_talk_and_placeholders_are_no_credentials(text):
    assert credential_in(text) is None
    assert masked(text) == text


@pytest.mark.parametrize(
    "secret",
    [
        *(secret for _, secret in SECRETS),
        f"{BEGIN}\n{RANDOM}\n{RANDOM}\nq7Z=\n-----END RSA PRIVATE KEY-----",
        f"{BEGIN}\n{RANDOM}\n{RANDOM}",
        f"DB_PASSWORD={RANDOM[:9]}",
        "API_KEY=quillfern",
        f"Authorization: Bearer {RANDOM}",
    ],
)
def test_masking_takes_the_whole_secret_and_leaves_the_rest(secret):
    text = masked(f"Use {secret} or {secret} to sign in.")

    assert (text[:4], text[-12:], text.count("[redacted]")) == ("Use ", " to sign in.", 2)
    assert "q7z" not in text.lower()
    assert credential_in(text) is None


def test_a_placeholder_does_not_hide_a_real_token():
    assert credential_in(f"Replace ghp_{'x' * 36} with ghp_{RANDOM[:36]}") == "a GitHub token"


@given(texts, st.sampled_from(SECRETS), texts)
def test_a_credential_is_found_in_any_surroundings(before, secret, after):
    assert credential_in(f"{before} {secret[1]} {after}") == secret[0]
