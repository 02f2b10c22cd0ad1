"""The formula language: text is parsed, checked against earlier fields into a tree, and evaluated."""
