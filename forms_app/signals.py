from django.dispatch import Signal

form_published = Signal()
"""Sent with `form` once a new version is committed."""
