"""Django looks here for the console's lists; importing them registers them."""

from notifications.admin import deliveries, receivers

__all__ = ["deliveries", "receivers"]
