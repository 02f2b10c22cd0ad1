"""Writing xlsx, CSV and zip, as streams."""
