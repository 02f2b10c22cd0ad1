import errno
import socket
import ssl

import pytest
import requests

from formcenter.monitoring.diagnosis import diagnosis_of


@pytest.mark.parametrize(
    ("cause", "words"),
    [
        (socket.gaierror(socket.EAI_NONAME, "private"), "host name is not known"),
        (ssl.SSLCertVerificationError(1, "private"), "certificate is expired, untrusted"),
        (OSError(errno.ENOSPC, "private"), "disk is full"),
        (OSError(errno.EHOSTUNREACH, "private"), "no route"),
        (ValueError("private"), "It fails with ValueError."),
    ],
)
def test_the_first_cause_is_named_without_its_text(cause, words):
    error = requests.ConnectionError("private")
    error.__context__ = cause

    assert words in diagnosis_of(error)
    assert "private" not in diagnosis_of(error)
