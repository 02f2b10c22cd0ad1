"""A small service hall that builds on Form Center. README.md says how to run it."""
