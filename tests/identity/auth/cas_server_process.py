"""django-cas-server as a program: it takes a data folder, and prints the port that it listens on.

Any name logs in with the password `secret`. A name such as `wang.12` also has the attribute userId, 12.
"""

import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import include, path

urlpatterns = []


class Anyone:
    def __init__(self, username):
        self.username = username

    def test_password(self, password):
        return password == "secret"

    def attributs(self):  # the library's spelling
        user_id = self.username.partition(".")[2]
        return {"userId": user_id} if user_id else {}


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


def main(folder):
    settings.configure(
        SECRET_KEY="only for tests",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        STATIC_URL="/static/",
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{folder}/cas.sqlite3"}},
        INSTALLED_APPS=["django.contrib.sessions", "django.contrib.staticfiles", "cas_server"],
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        TEMPLATES=[{"BACKEND": "django.template.backends.django.DjangoTemplates", "APP_DIRS": True}],
        # Cookies ignore the port, and Form Center is on this host too.
        SESSION_COOKIE_NAME="cas_session",
        CSRF_COOKIE_NAME="cas_csrf",
        CAS_AUTH_CLASS=f"{__name__}.Anyone",
        CAS_TICKET_LEN=200,
        # Else it asks the internet for its newest version.
        CAS_NEW_VERSION_HTML_WARNING=False,
        CAS_NEW_VERSION_EMAIL_WARNING=False,
    )
    application = get_wsgi_application()
    call_command("migrate", verbosity=0)
    urlpatterns.append(path("cas/", include("cas_server.urls", namespace="cas_server")))

    from cas_server.models import ServicePattern

    service = ServicePattern.objects.create(pattern=r"^http://127\.0\.0\.1:", single_log_out=True)
    service.attributs.create(name="userId")
    server = make_server("127.0.0.1", 0, application, Server)
    print(server.server_port, flush=True)  # noqa: T201
    server.serve_forever()


if __name__ == "__main__":
    main(sys.argv[1])
