"""Spreadsheets in and out. Nothing here knows about forms."""
