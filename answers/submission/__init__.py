"""What a new answer must pass: valid values, an open form, once per person, free seats."""
