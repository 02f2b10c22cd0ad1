"""Django looks here for the console's lists; importing them registers them."""

from identity.admin import audit, classes, people, platform

__all__ = ["audit", "classes", "people", "platform"]
