import pytest

from identity.checks import check_login_settings


def test_sound_settings_pass(userbase):
    assert check_login_settings() == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("CAS_SERVER_URL", "cas.school.example"),
        ("CAS_SERVER_URL", ""),
        ("CAS_VERSION", "1"),
        ("USERBASE_APP_SECRET", ""),
        ("TRUSTED_APPS", ["a-secret-with-no-key"]),
        ("SIGNER_CLASS", "identity.signing.Missing"),
    ],
)
def test_a_bad_setting_is_named_at_the_start(userbase, settings, name, value):
    setattr(settings, name, value)

    [message] = check_login_settings()

    assert name in message.msg
    assert "a-secret" not in message.msg
