from django.contrib.auth.views import PasswordResetConfirmView
from django.urls import path

urlpatterns = [path("sign-in/<uidb64>/<token>/", PasswordResetConfirmView.as_view(), name="sign-in")]
