"""`serve`: the web and worker processes, and their supervisor."""
