"""Statistics, the report and progress, all counted through the scoped query."""
