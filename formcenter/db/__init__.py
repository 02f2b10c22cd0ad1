"""Transactions, prepared queries and bulk writes, the same on SQLite and MySQL."""
