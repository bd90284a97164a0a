"""Setting a password: at a one-time link, or when signed in."""

from typing import Any

from django import forms
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import INTERNAL_RESET_SESSION_TOKEN, PasswordResetConfirmView
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlsafe_base64_decode

from cerebro.errors import Refusal
from domains.actions.users import set_own_password
from domains.actors import Actor, acting
from domains.admin.pages import ActionPage
from domains.admin.registry import page
from domains.admin.sites import site
from domains.models import User


class SignIn(PasswordResetConfirmView):
    """The link's token covers the password and the last sign-in, so using it ends it."""

    template_name = "admin/sign_in.html"
    title = "Choose a password"

    @transaction.atomic
    def dispatch(self, *args: Any, **kwargs: Any) -> Any:
        return super().dispatch(*args, **kwargs)

    def get_user(self, uidb64: str) -> User | None:
        """Locked, so that of two people who race with one link, the second finds it used."""
        people = User.objects.filter(is_active=True, is_agent=False)
        try:
            pk = urlsafe_base64_decode(uidb64).decode()
        except ValueError:
            return None
        return people.select_for_update(no_key=True).filter(pk=pk).first() if pk.isprintable() else None

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**site.each_context(self.request), **super().get_context_data(**kwargs)}

    def form_valid(self, form: Any) -> HttpResponse:
        actor = Actor.signed_in(form.user)
        try:
            with acting(actor):
                user = set_own_password(actor, form.cleaned_data["new_password1"])
        except Refusal as refusal:
            form.add_error(None, refusal.message)
            return self.form_invalid(form)
        del self.request.session[INTERNAL_RESET_SESSION_TOKEN]
        login(self.request, user)
        return redirect("admin:index")


@page("password/", "password_change")
class ChangePassword(ActionPage):
    title = "Change password"
    explanation = "This signs you out everywhere else. Your tokens keep working."

    def get_form(self, data: Any = None) -> forms.BaseForm:
        assert self.actor.user
        return PasswordChangeForm(self.actor.user, data)

    def perform(self, data: dict[str, Any]) -> str:
        self.request.user = user = set_own_password(self.actor, data["new_password1"])
        update_session_auth_hash(self.request, user)
        return "Your password is changed."
