"""Django's own command cannot make our people, so its name is an alias of `create_super_admin`."""

from identity.management.commands.create_super_admin import Command

__all__ = ["Command"]
