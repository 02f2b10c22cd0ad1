"""The pages for logging in and out, and for changing a password."""
