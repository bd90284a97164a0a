from allauth.socialaccount.providers.openid_connect.views import callback
from django.urls import include, path

from domains.actions.users import SIGN_IN_ROUTE
from domains.admin import site
from domains.signin import provider, views
from domains.signin.steps import with_allauth

# The names with underscores are allauth's. None of its other views is served.
urlpatterns = [
    path("admin/login/", with_allauth(views.Login.as_view()), name="account_login"),
    path("sign-in/code/", with_allauth(views.SecondStep.as_view()), name="mfa_authenticate"),
    path(
        SIGN_IN_ROUTE.format("<uidb64>", "<token>"), with_allauth(views.OneTimeLink.as_view()), name="sign-in"
    ),
    path("sso/", with_allauth(views.showing_refusals(provider.leave_for_provider)), name="single-sign-on"),
    path(
        "sso/callback/",
        with_allauth(views.showing_refusals(callback)),
        {"provider_id": provider.PROVIDER_ID},
        name="openid_connect_callback",
    ),
    path("admin/", site.urls),
    path("", include("domains.oauth.urls")),
]
