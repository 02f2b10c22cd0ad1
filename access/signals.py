from django.dispatch import Signal

grant_changed = Signal()
"""Sent with `form_uuid`, `school_id` and `app_key`, inside the transaction that grants or revokes."""
