from django.urls import path

from domains.admin import site
from domains.admin.screens.account import SignIn
from domains.admin.sites import self_contained

urlpatterns = [
    path("sign-in/<uidb64>/<token>/", self_contained(SignIn.as_view()), name="sign-in"),
    path("admin/", site.urls),
]
