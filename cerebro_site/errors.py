from django.core.management import CommandError


class SetupError(CommandError):
    """Something that the operator can put right. The message says how."""
