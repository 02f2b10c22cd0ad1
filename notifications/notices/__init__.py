"""Which notices still hold, and what their messages say."""
