from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from api import replies
from api.verbs.init import domain
from cerebro.errors import Invalid
from domains.access import Place, colleague, reach_of
from domains.actions.domains import change_domain, create_domain
from domains.actions.grants import give_grant, revoke_grant
from domains.actors import Actor
from domains.models import Scope
from memories.drafts import Writing
from memories.payloads import FILLED, Name, TimeOrBlank, Why

# Each action's required fields, and its optional ones.
FIELDS = {
    "create_domain": (["domain_slug", "domain_name"], ["restricted"]),
    "rename_domain": (["existing_domain"], ["domain_slug", "domain_name"]),
    "add_user_domain": (["domain", "user", "scope"], ["expires_at"]),
    "remove_user_domain": (["domain", "user"], []),
}


class Config(Writing):
    action: Literal["create_domain", "rename_domain", "add_user_domain", "remove_user_domain"]
    domain_slug: Name | None = Field(
        None, description="To create or rename: lower case, digits, underscores."
    )
    domain_name: Annotated[Name, FILLED] | None = Field(None, description="To create or rename.")
    restricted: bool = Field(False, description="To create: only stewards will add members.")
    existing_domain: Name | None = Field(None, description="The domain to rename.")
    domain: Name | None = Field(None, description="The domain to add a user to, or remove one from.")
    user: Name | None = Field(None, description="The name of a person or an agent.")
    scope: Scope | None = None
    expires_at: TimeOrBlank = Field(None, description='When the access ends, as ISO 8601, or "" for never.')
    reason: Why = Field("", description="Why, for the history.")

    @model_validator(mode="after")
    def _fits_its_action(self) -> Self:
        required, optional = FIELDS[self.action]
        for field in required:
            if field not in self.model_fields_set:
                raise Invalid(f"{self.action} needs {field}. Add it.", code="required", field=field)
        for field in sorted(self.model_fields_set - {"action", "reason", *required, *optional}):
            takes = ", ".join(required + optional)
            raise Invalid(f"{self.action} takes {takes}. Remove {field}.", code="unknown_key", field=field)
        if self.action == "rename_domain" and not (self.domain_slug or self.domain_name):
            raise Invalid(
                "Give a new domain_slug, domain_name or both.", code="required", field="domain_slug"
            )
        return self


def config(actor: Actor, asked: Config) -> replies.Config:
    grant: replies.Grant | None = None
    if asked.domain and asked.user:
        reach = reach_of(actor)
        reach.place(asked.domain)
        user = colleague(reach, asked.user)
        if asked.scope:
            forever = "expires_at" in asked.model_fields_set and asked.expires_at is None
            given = give_grant(
                actor,
                user,
                asked.domain,
                asked.scope,
                expires_at=asked.expires_at,
                clear_expiry=forever,
                reason=asked.reason,
            )
            grant = {"user": user.username, "scope": given.scope.value, "expires_at": given.expires_at}
        else:
            given = revoke_grant(actor, user, asked.domain, reason=asked.reason)
            grant = {"user": user.username, "scope": None, "expires_at": None}
        changed = given.content_object
    elif asked.existing_domain:
        names = {"slug": asked.domain_slug, "name": asked.domain_name}
        changed = change_domain(actor, asked.existing_domain, **names, restricted=None, reason=asked.reason)
    else:
        slug, name = asked.domain_slug or "", asked.domain_name or ""
        changed = create_domain(actor, slug, name, restricted=asked.restricted, reason=asked.reason)
    place = Place(changed.pk, changed.slug, changed.name, changed.former_slugs)
    return {"action": asked.action, "domain": domain(reach_of(actor), place), "grant": grant}
