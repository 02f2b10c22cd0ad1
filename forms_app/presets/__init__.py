"""The templates' definitions, which `forms_app.selectors.presets` reads."""
