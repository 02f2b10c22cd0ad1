"""The two authentication schemes. drf-spectacular finds these classes by their targets."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema


def _key(location: str, name: str, description: str) -> dict[str, Any]:
    return {"type": "apiKey", "in": location, "name": name, "description": description}


class SessionScheme(OpenApiAuthenticationExtension):
    target_class = "identity.api.authentication.SessionAuthentication"
    name = ["session", "csrfToken"]

    def get_security_requirement(self, auto_schema: AutoSchema) -> dict[str, list[Any]]:
        return {"session": []} if auto_schema.method == "GET" else {"session": [], "csrfToken": []}

    def get_security_definition(self, auto_schema: AutoSchema) -> list[dict[str, Any]]:
        return [
            _key("cookie", "sessionid", "Set by logging in at `/login`."),
            _key("header", "X-CSRFToken", "The value of the cookie `csrftoken`, set by `/api/form/me`."),
        ]


class SignatureScheme(OpenApiAuthenticationExtension):
    target_class = "identity.api.authentication.SignatureAuthentication"
    name = ["appKey", "timestamp", "signature"]

    def get_security_definition(self, auto_schema: AutoSchema) -> list[dict[str, Any]]:
        return [
            _key("header", "X-App-Key", "The calling app's key."),
            _key("header", "X-Timestamp", "Unix time in milliseconds, within 5 minutes of the server's."),
            _key(
                "header",
                "X-Signature",
                "Hex HMAC-SHA256, under the app's secret, of five lines: the key, the timestamp, the method, "
                "the path and query as sent, and the hex SHA-256 of the body.",
            ),
        ]
