"""Where uploads are kept. In both places a missing file is FileNotFoundError, and an outage a refusal."""
