"""An import as a row in the database, which a worker carries out and any other can take over."""
