"""From a caller's filters to the ids of the matching answers."""
