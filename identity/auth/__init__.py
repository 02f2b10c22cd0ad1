"""How a caller proves who they are: passwords, CAS and app signatures, and their rate limits."""
