"""What `check_connections` makes of each way in which MySQL turns a login down."""

import pytest
from django.db import connection

from formcenter.monitoring.diagnosis import diagnosis_of

pytestmark = [pytest.mark.usefixtures("mysql"), pytest.mark.django_db(transaction=True)]

ACCOUNT, PASSWORD = "formcenter_login_test", "private7password"


def refusal_of(name):
    login = connection.get_connection_params() | {"user": name, "password": PASSWORD}
    with pytest.raises(connection.Database.OperationalError) as refused:
        connection.Database.connect(**login).close()
    return diagnosis_of(refused.value)


@pytest.fixture
def sql():
    with connection.cursor() as cursor:
        cursor.execute(f"DROP USER IF EXISTS {ACCOUNT}")
        yield cursor.execute
        cursor.execute(f"DROP USER IF EXISTS {ACCOUNT}")


def test_an_unknown_name_is_refused_whichever_login_method_mysql_draws_for_it():
    for number in range(50):
        assert "is refused" in refusal_of(f"nobody{number}")


@pytest.mark.parametrize(
    ("terms", "finding"),
    [
        ("'another'", "The name, password or key is refused."),
        (f"'{PASSWORD}' ACCOUNT LOCK", "The account is locked."),
        ("'another' FAILED_LOGIN_ATTEMPTS 1 PASSWORD_LOCK_TIME 1", "The account is locked."),
        (f"'{PASSWORD}' PASSWORD EXPIRE", "The password has expired."),
    ],
)
def test_an_account_that_cannot_log_in(sql, terms, finding):
    sql(f"CREATE USER {ACCOUNT} IDENTIFIED BY {terms}")

    assert refusal_of(ACCOUNT) == finding
