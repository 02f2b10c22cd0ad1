"""The servers that are measured: what they share, and how another revision is run."""
