import time
from collections.abc import Iterator
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Self, cast

import requests

from formcenter_client.errors import BindingMismatch
from formcenter_client.replies import Answer, AnswerDetail, Catalogue, Event, Form, Schema
from formcenter_client.signing import AppSignature, Signer, hmac_signature
from formcenter_client.transport import Query, Transport

PAGE_SIZE = 100


class FormCenter:
    """One app's way into Form Center. Keep it on the server: a browser must never hold the secret.

    `timeout` is how many seconds a connection may stay silent. A call whose failure may pass is tried
    `retries` more times. Give a `session` to set certificates, a proxy or `Accept-Language`.
    """

    def __init__(
        self,
        base_url: str,
        app_key: str,
        secret: str,
        *,
        timeout: float = 10,
        retries: int = 2,
        signer: Signer = hmac_signature,
        session: requests.Session | None = None,
    ) -> None:
        if not base_url.startswith(("http://", "https://")):
            raise ValueError(f"base_url must start with http:// or https://, not {base_url!r}")
        root, auth = f"{base_url.rstrip('/')}/oapi/form/", AppSignature(app_key, secret, signer)
        self._transport = Transport(session or requests.Session(), root, auth, timeout, retries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._transport.session.close()

    def catalogue(
        self,
        school: int,
        *,
        keyword: str | None = None,
        app_code: str | None = None,
        page: int = 1,
        page_size: int = 20,
    ) -> Catalogue:
        """One page of the published forms that this app may read."""
        query: Query = {
            "schId": school,
            "keyword": keyword,
            "appCode": app_code,
            "page": page,
            "pageSize": page_size,
        }
        return cast(Catalogue, self._transport.data("forms", query))

    def forms(
        self, school: int, *, keyword: str | None = None, app_code: str | None = None
    ) -> Iterator[Form]:
        """The whole catalogue."""
        for page in count(1):
            found = self.catalogue(school, keyword=keyword, app_code=app_code, page=page, page_size=PAGE_SIZE)
            yield from found["items"]
            if page * PAGE_SIZE >= found["total"]:
                return

    def schema(self, school: int, uuid: str, version: int | None = None) -> Schema:
        """That version of a form; by default the current one."""
        return cast(
            Schema, self._transport.data("schema", {"schId": school, "uuid": uuid, "version": version})
        )

    def schema_by_code(self, school: int, code: str, app_code: str | None = None) -> Schema:
        """The school's own form of that code, else the platform's."""
        return cast(
            Schema, self._transport.data("schema", {"schId": school, "code": code, "appCode": app_code})
        )

    def verify_binding(self, school: int, uuid: str, version: int) -> Schema:
        """The schema of exactly this pair, or an error. Call it before storing the pair."""
        schema = self.schema(school, uuid, version)
        named = (schema.get("formUuid"), schema.get("version"))
        if named != (uuid, version):
            raise BindingMismatch(f"Asked for {(uuid, version)}, but the reply names {named}")
        return schema

    def answer(self, school: int, answer_id: str) -> AnswerDetail:
        """An answer, with the version of the form that it was given on."""
        return cast(AnswerDetail, self._transport.data("answer", {"schId": school, "answerId": answer_id}))

    def answers(self, school: int, uuid: str, *, after: str | None = None) -> Iterator[Answer]:
        """A form's answers, oldest first; with `after`, those that came after that `answerId`."""
        while True:
            query: Query = {"schId": school, "form_uuid": uuid, "cursor": after, "size": PAGE_SIZE}
            page = self._transport.data("answers", query)
            yield from page["items"]
            if (after := page["nextCursor"]) is None:
                return

    def changes(self, school: int, uuid: str, *, after: int = 0) -> Iterator[Event]:
        """The events since a position, until there are no more. An event's `seq` is the position after it."""
        while True:
            query: Query = {"schId": school, "form_uuid": uuid, "after": after, "size": PAGE_SIZE}
            feed = self._transport.data("changes", query)
            yield from feed["items"]
            if not feed["more"]:
                return
            after = feed["next"]

    def follow(self, school: int, uuid: str, *, after: int = 0, interval: float = 5) -> Iterator[Event]:
        """As `changes`, but it never ends: it asks again every `interval` seconds."""
        while True:
            for event in self.changes(school, uuid, after=after):
                after = event["seq"]
                yield event
            time.sleep(interval)

    def download(self, school: int, answer_id: str, file_id: str, destination: str | PathLike[str]) -> None:
        """Save an attachment. `destination` is written whole or not at all."""
        query: Query = {"schId": school, "answerId": answer_id, "fileId": file_id}
        self._transport.save("file", query, Path(destination))
