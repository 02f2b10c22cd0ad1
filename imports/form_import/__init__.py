"""Making a form from a table or an XLSForm."""
