"""How one delivery goes out: as a webhook, a robot message or an e-mail."""
