"""Option lists that several forms share."""
