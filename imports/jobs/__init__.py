"""Running an import. It is a row in the database, so that any worker can take it over from another."""
