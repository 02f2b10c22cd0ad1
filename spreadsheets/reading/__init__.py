"""Reading xlsx, xls and CSV."""
