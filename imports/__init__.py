"""Sheets coming in."""
