"""The size limits of an uploaded sheet."""

MB = 1024 * 1024

MAX_FILE_SIZE = 50 * MB
MAX_UNPACKED_SIZE = 500 * MB
MAX_ROWS = 200_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
EXACT_DIGITS = 15
"""A spreadsheet keeps this many digits of a number."""
HEADER_WITHIN = 20
"""The header is looked for among this many filled rows, which do not count towards `MAX_ROWS`."""
