"""The admin's hardened base. Every list and page of every app builds on it.

Pages only read. A change is an `ActionPage` that calls one action, so Django's own add, change, delete,
history and autocomplete views do not exist here. Each request runs, rendering included, in
`acting(Actor.signed_in(user))`, and has `request.reach`. A `Refusal` is shown with its status.

A list, and a page for each row (`admin:APP_MODEL_changelist`, `admin:APP_MODEL_change`):

    @register(Hold)                                   # Not django.contrib.admin's: that site is not served.
    class HoldAdmin(ModelAdmin):
        list_display = ["name", "kind"]
        list_filter = ["kind", DomainFilter]          # Fields with choices, and subclasses of `Filter`.
        def visible(self, reach): return access.holds(reach)             # Required. All reads start here.
        def allowed(self, reach): return Role.COMPLIANCE in reach.roles  # Also hides the navigation's link.
        def facts(self, reach, hold): return {"Placed by": link(hold.author)}

A form that calls an action. The decorator puts its button on any app's page, with no import upwards:

    @row_button(Domain, "archive")                    # admin:domains_domain_archive, with `self.row`
    class Archive(ActionPage):
        title, icon, danger, form_class = "Archive", "archive", True, ReasonForm
        def allowed(self): return self.reach.governs(self.row.pk)        # Shows the button; opens the page.
        def perform(self, data):
            archive_domain(self.actor, self.row, reason=data["reason"])
            return "The domain is archived."

`@list_button(Model, slug)` puts a button above a list. `@bulk_button(Model, slug)` acts on `self.rows`: the
ticked rows, or all that match. `@page(route, name)` stands alone. Each takes
a `Page` or an `ActionPage`. `@panel(Model, template)` adds a section to a row's page.

No page lists every person or domain. A form asks for one with a `Chooser`, to which `prepare` offers what the
caller may choose, and a table of them is cut into pages with the tags of `{% load cerebro %}`.

Templates extend admin/page.html or admin/action.html, with the classes listed in static/cerebro/admin.css.
Inline scripts do not run. The sidebar is cerebro_site/navigation.py. Log what a page shows with `log_access`.
"""

from domains.admin import screens
from domains.admin.choosers import Chooser, MultipleChooser
from domains.admin.diffs import word_diff
from domains.admin.filters import DomainFilter, Filter, NameFilter
from domains.admin.forms import MomentField, ReasonForm, reason_field
from domains.admin.markup import badge, link, url_of
from domains.admin.model_admin import ModelAdmin
from domains.admin.pages import ActionPage, AdminRequest, Page
from domains.admin.registry import banner, bulk_button, list_button, page, panel, register, row_button
from domains.admin.sites import site

__all__ = [
    "ActionPage",
    "AdminRequest",
    "Chooser",
    "DomainFilter",
    "Filter",
    "ModelAdmin",
    "MomentField",
    "MultipleChooser",
    "NameFilter",
    "Page",
    "ReasonForm",
    "badge",
    "banner",
    "bulk_button",
    "link",
    "list_button",
    "page",
    "panel",
    "reason_field",
    "register",
    "row_button",
    "screens",
    "site",
    "url_of",
    "word_diff",
]
