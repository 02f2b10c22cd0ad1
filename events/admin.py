from events.console import deliveries, receivers  # noqa: F401
