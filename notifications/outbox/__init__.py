"""Storing deliveries, in the transaction that causes them."""
