"""Launch day: parents who do over HTTP what their phones would."""
