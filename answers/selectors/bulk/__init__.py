"""Reading many answers of a scoped query: in batches for an export, and to compare with a sheet."""
