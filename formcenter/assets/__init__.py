"""The pages' files: held in memory, named by their content, and cached for good."""
