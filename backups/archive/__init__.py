"""The archive's format."""
