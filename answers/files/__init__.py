"""Whether an upload is an image, and whether an answer may hold it."""
