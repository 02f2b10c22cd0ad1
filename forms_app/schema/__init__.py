"""What a form's definition means: drafts, versions, conditions and settings."""
