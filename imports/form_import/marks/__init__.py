"""A lookup form and its rows from a teacher's sheet of marks."""
