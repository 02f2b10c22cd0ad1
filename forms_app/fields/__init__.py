"""Field types: one class each, listed in `registry`."""
