"""One class for each field type."""
