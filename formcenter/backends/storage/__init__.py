"""Upload storages. Both raise FileNotFoundError for a missing file, and `Outage` when they are down."""
