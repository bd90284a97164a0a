"""The official MCP client, Chromium, the real server and a provider on loopback, all together."""

import json
from queue import Queue

import httpx2
import pytest
from anyio import to_thread
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata
from oauth2_provider.models import AccessToken
from playwright.sync_api import expect

from domains.actions.grants import give_grant
from domains.models import Scope, User
from governance.actions.checkups import check_store
from ledger.events import Channel
from tests.cast import RULE, draft
from tests.signin.helpers import PASSWORD, code_of, with_password
from tests.signin.provider import query_of
from tests.signin.test_provider import trust

WAIT = 60


class Agent:
    """The SDK's OAuth client. It hands the test the address to open, and waits for where that led."""

    def __init__(self, server_url, redirect_uri):
        self.url, self.to_open, self.arrived = f"{server_url}/mcp", Queue(), Queue()
        self.tokens = self.registration = None
        metadata = OAuthClientMetadata(client_name="Notes", redirect_uris=[redirect_uri])
        self.auth = OAuthClientProvider(self.url, metadata, self, self.open, self.wait)

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.registration

    async def set_client_info(self, registration):
        self.registration = registration

    async def open(self, url):
        self.to_open.put(url)

    async def wait(self):
        return AuthorizationCodeResult(**query_of(await to_thread.run_sync(self.arrived.get, True, WAIT)))

    async def call(self, verb, arguments):
        async with (
            httpx2.AsyncClient(auth=self.auth, timeout=WAIT) as http,
            Client(streamable_http_client(self.url, http_client=http)) as client,
        ):
            return json.loads((await client.call_tool(f"cerebro_{verb}", arguments)).content[0].text)


@pytest.fixture
def page(chromium, server_url, committed_world, provider, settings):
    trust(settings, provider, committed_world)
    provider.claims = {"sub": "1", "preferred_username": f"ada-{committed_world.suffix}", "groups": ["legal"]}
    page, faults = chromium.new_page(base_url=server_url), []
    page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    assert not faults


def test_a_person_signs_in_at_the_provider_and_connects_an_mcp_client(
    committed_world, server_url, provider, page
):
    world, agent = committed_world, Agent(server_url, f"{provider.url}/back")
    hidden = world.writer.save("The depot is in Porto.", domain="south")
    with start_blocking_portal() as portal:
        first_call = portal.start_task_soon(agent.call, "init", {})
        page.goto(agent.to_open.get(timeout=WAIT))
        page.get_by_role("link", name="Use single sign-on").click()
        page.get_by_role("button", name="Continue").click()
        expect(page.locator("main")).to_contain_text("Let “Notes” act for you?")
        page.get_by_role("button", name="Allow").click()
        page.wait_for_url(f"{provider.url}/back*")
        agent.arrived.put(page.url)
        ada = User.objects.get(username=first_call.result(WAIT)["user"], organization=world.organization)

        # She is in compliance and a steward, but her agent has only her grants, and approves nothing.
        give_grant(world.operator, ada, "north", Scope.STEWARD)
        assert portal.call(agent.call, "load", {"mid": hidden})["error"]["code"] == "not_found"
        assert page.goto(f"/admin/memories/memory/{hidden}/").ok
        earlier = agent.tokens
        AccessToken.objects.filter(user=ada).update(expires=ada.created_at)
        rule = portal.call(agent.call, "save", draft("Never ship on a Friday.", knowledge_type_id=RULE))
        assert rule["status"] == "PENDING"
        assert agent.tokens.refresh_token != earlier.refresh_token
        assert world.entries.get(subject=rule["mid"]).document()["actor"] == {
            "user": ada.pk,
            "on_behalf_of": ada.pk,
            "credential": ada.tokens.get().pk,
            "channel": "mcp",
        }

        page.goto("/admin/account/")
        page.get_by_role("link", name="Revoke").click()
        page.get_by_role("button", name="Revoke").click()
        page.wait_for_selector("text=The token is revoked.")
        cut_off = portal.start_task_soon(agent.call, "init", {})
        page.goto(agent.to_open.get(timeout=WAIT))
        page.get_by_role("link", name="Deny").click()
        page.wait_for_url(f"{provider.url}/back*")
        assert query_of(page.url)["error"] == "access_denied"
        agent.arrived.put(page.url)
        assert cut_off.exception(WAIT)
    assert check_store(world.organization.pk, Channel.COMMAND).findings == []


def test_a_person_adds_a_second_step_and_moves_to_the_provider(committed_world, page, settings):
    person, settings.REQUIRE_MFA = with_password(committed_world.reader), True
    page.goto("/admin/")
    page.get_by_label("Name").fill(person.name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    secret = page.inner_text("#key")
    page.get_by_label("Your password").fill(PASSWORD)
    page.get_by_label("Authenticator code").fill(code_of(secret))
    page.keyboard.press("Enter")
    recovery = page.inner_text("#secret").split()
    page.get_by_role("link", name="Done").click()
    page.get_by_role("link", name="Use single sign-on").click()
    page.get_by_label("Your password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Code").fill(recovery[0])
    page.keyboard.press("Enter")
    page.wait_for_url("**/admin/")
    assert page.goto("/admin/ledger/").ok
