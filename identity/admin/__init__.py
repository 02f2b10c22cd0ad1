"""Django looks here for the console's lists; importing them registers them."""

from identity.admin import classes, people, platform

__all__ = ["classes", "people", "platform"]
