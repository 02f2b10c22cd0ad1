from django.dispatch import Signal

answers_changed = Signal()
"""Sent with `changes`, a `Changes`, inside the transaction and under the ledger's lock."""

answers_redacted = Signal()
"""Sent in the same way when earlier events' content must be erased, with `ledger` and `erased`: for each
such event's `seq`, whether its whole answer is erased or only a person in it.
`answer_ids` has the database ids of those that are erased."""

approvers_changed = Signal()
"""Sent in the same way with `ledger`, and the `Approver` rows that were `removed` and then `added`. Those
added have their `answer` loaded. Someone whose step has changed is in both."""
