"""How large a definition may be. docs/api/forms.md lists these."""

MAX_GROUPS = 100
MAX_FIELDS = 500
MAX_OPTIONS = 5_000
MAX_LEVELS = 5
MAX_OPTIONS_IN_FORM = 100_000
"""A few bytes of `dict:` reference copy a whole dictionary into every version."""
MAX_CONDITIONS = 20
MAX_TEXT_LENGTH = 100_000
MAX_SHARES = 200
MAX_ROSTER = 5_000
MAX_SCORE = 10_000
MAX_FORMULAS_LENGTH = 30_000
"""Of all of a form's formulas, which bounds the work of a save and of a submit."""
MAX_PASSES = 200
"""A few characters that name a column or call `SCORE()` cost as much as hundreds of values."""
MAX_RIGHT_ANSWERS = 20
MAX_DESCRIPTION_LENGTH = 10_000
MAX_MARKDOWN_LENGTH = 30_000
"""Of all of a form's notes together. It bounds the time that parsing them takes."""
MAX_FILE_SIZE = 20 * 2**20
MAX_UNPUBLISHED_FILES = 100
