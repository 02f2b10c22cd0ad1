from access.console import grants, owners, readers  # noqa: F401
