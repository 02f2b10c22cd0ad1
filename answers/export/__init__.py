"""Answers, their files and their counts, as sheets and zips."""
