"""What runs in the subprocess that opens a workbook. It does not import Django, to start quickly."""
