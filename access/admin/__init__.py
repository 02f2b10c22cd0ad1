"""Django looks here for the console's lists; importing them registers them."""

from access.admin import grants, owners, readers

__all__ = ["grants", "owners", "readers"]
