"""Writing answers: the ledger and its lock, the search index, and the stored counts."""
