"""One archive of a whole installation, which either database can write and read."""
