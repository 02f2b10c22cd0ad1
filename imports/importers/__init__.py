"""One importer for each kind of import. It reads rows, and leaves the rules to the actions that it calls."""
