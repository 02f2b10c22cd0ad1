"""What an operator sees of the service: its log, its metrics and its connections."""
