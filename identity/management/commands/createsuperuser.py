"""Django's own command of this name knows nothing of our people, so the name leads to ours."""

from identity.management.commands.create_super_admin import Command

__all__ = ["Command"]
