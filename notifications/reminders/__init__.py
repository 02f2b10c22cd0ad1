"""Which reminders are pending, who gets them and what they say."""
