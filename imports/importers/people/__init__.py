"""The import of a list of people."""
