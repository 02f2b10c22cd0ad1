"""Read Form Center's forms and answers from another app."""

from formcenter_client.client import FormCenter
from formcenter_client.errors import (
    BadReply,
    BadWebhook,
    BindingMismatch,
    Conflict,
    Forbidden,
    FormCenterError,
    NotFound,
    ParamError,
    Refusal,
    ServerError,
    TooFast,
    Unauthorized,
    Unreachable,
)
from formcenter_client.replies import Answer, AnswerDetail, Catalogue, Event, Form, Schema, Webhook
from formcenter_client.signing import Signer, hmac_signature
from formcenter_client.webhooks import verify_webhook

__all__ = [
    "Answer",
    "AnswerDetail",
    "BadReply",
    "BadWebhook",
    "BindingMismatch",
    "Catalogue",
    "Conflict",
    "Event",
    "Forbidden",
    "Form",
    "FormCenter",
    "FormCenterError",
    "NotFound",
    "ParamError",
    "Refusal",
    "Schema",
    "ServerError",
    "Signer",
    "TooFast",
    "Unauthorized",
    "Unreachable",
    "Webhook",
    "hmac_signature",
    "verify_webhook",
]
