"""Describes exceptions without their text, in which a database quotes the row and an HTTP library the URL."""

from collections.abc import Iterator

MAX_CHAIN = 8


def chain_of(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then its causes."""
    for _ in range(MAX_CHAIN):
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def code_of(error: BaseException) -> int | str | None:
    """The error code from the system, SQLite, MySQL, or a mail, S3 or HTTP server."""
    response = getattr(error, "response", None)
    if isinstance(response, dict):
        return response.get("Error", {}).get("Code")  # type: ignore[no-any-return]
    if type(error).__module__.startswith("MySQLdb") and error.args and isinstance(error.args[0], int):
        return error.args[0]
    names = ("sqlite_errorname", "smtp_code", "errno")
    return next(filter(None, (getattr(error, name, None) for name in names)), None) or getattr(
        response, "status_code", None
    )


def summary_of(error: BaseException) -> str:
    kind, code = f"{type(error).__module__}.{type(error).__qualname__}", code_of(error)
    return kind.removeprefix("builtins.") + (f" {code}" if code else "")
