"""What a sheet can bring in. Each kind reads rows, and leaves the rules to the actions that it calls."""
