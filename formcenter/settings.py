"""Settings come from the environment; docs/server/configuration.md lists them."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.utils.translation import gettext_lazy
from environ import Env

from formcenter.server import environment as env
from formcenter.server.secret_key import stored_secret_key

MB = 1024 * 1024

# Where it runs

DATA_DIR = Path(env.text("FORMCENTER_DATA_DIR", "~/.formcenter")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = env.text("FORMCENTER_SECRET_KEY") or stored_secret_key(DATA_DIR / "secret-key")
DEBUG = False

BASE_URL = env.text("FORMCENTER_BASE_URL").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *env.items("FORMCENTER_ALLOWED_HOSTS")]
if BASE_URL:
    ALLOWED_HOSTS.append(urlsplit(BASE_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [BASE_URL]
if BASE_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
SILENCED_SYSTEM_CHECKS = [
    "security.W005",  # HSTS for subdomains, and
    "security.W021",  # its preloading, bind other sites: that is for the domain's owner to decide.
    "security.W008",  # The proxy redirects to HTTPS. Probes and apps behind it call in plain HTTP.
    "security.W019",  # The designer's preview is a frame of our own origin.
]

# Django

INSTALLED_APPS = [
    "web",
    "oapi",
    "backups",
    "privacy",
    "imports",
    "notifications",
    "answers",
    "access",
    "forms_app",
    "wecom",
    "identity",
    "formcenter",
    "unfold.apps.BasicAppConfig",
    "web.console.apps.ConsoleConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_cas_ng",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "huey.contrib.djhuey",
    "rest_framework",
]
MIDDLEWARE = [
    "formcenter.monitoring.middleware.RequestRecordMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "formcenter.assets.middleware.StaticFilesMiddleware",
    "formcenter.middleware.ResponsePolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "formcenter.middleware.LanguageMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "formcenter.middleware.PageMessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "formcenter.middleware.RefusalMiddleware",
    "identity.middleware.IdentityMiddleware",
    "web.middleware.WeComLoginMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
ROOT_URLCONF = "formcenter.urls"
WSGI_APPLICATION = "formcenter.wsgi.application"
CSRF_FAILURE_VIEW = "formcenter.views.csrf_failure"
X_FRAME_OPTIONS = "SAMEORIGIN"

LANGUAGE_CODE = "zh-hans"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [Path(__file__).parent / "locale"]
TIME_ZONE = env.text("TIME_ZONE", "Asia/Shanghai")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "formcenter.monitoring.logs.JsonFormatter"}},
    "filters": {"noise": {"()": "formcenter.monitoring.logs.NoiseFilter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json", "filters": ["noise"]}},
    "root": {"handlers": ["stderr"], "level": env.text("FORMCENTER_LOG_LEVEL", "WARNING").upper()},
    "loggers": {
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "urllib3": {"level": "ERROR"},  # below that it quotes addresses, which may hold a token
    },
}
METRICS_TOKEN = env.text("FORMCENTER_METRICS_TOKEN")

# Storage

DATABASES: dict[str, dict[str, Any]] = {
    "default": Env.db_url_config(env.text("DATABASE_URL"))
    if env.text("DATABASE_URL")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "formcenter.sqlite3"}
}
ENGINE_OPTIONS: dict[str, dict[str, object]] = {
    "django.db.backends.sqlite3": {
        # A checkpoint holds up all writers, and a longer log copies the same pages less often.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON;"
        " PRAGMA wal_autocheckpoint=10000",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    },
    "django.db.backends.mysql": {
        "charset": "utf8mb4",
        "isolation_level": "read committed",
        # From 8.2, that buffer keeps the INTERSECT of two common filters off the disk.
        "init_command": "SET sql_mode='STRICT_ALL_TABLES,NO_ZERO_DATE,NO_ENGINE_SUBSTITUTION'"
        f" /*!80200 , set_operations_buffer_size={32 * MB} */",
        "connect_timeout": 3,
    },
}
DATABASES["default"] |= {
    "CONN_MAX_AGE": 600,
    "CONN_HEALTH_CHECKS": True,
    "OPTIONS": ENGINE_OPTIONS[DATABASES["default"]["ENGINE"]] | DATABASES["default"].get("OPTIONS", {}),
}
if DATABASES["default"]["ENGINE"] == "django.db.backends.mysql":
    DATABASES["default"]["ENGINE"] = "formcenter.backends.mysql"
DATABASE_TIMEOUT = env.number("FORMCENTER_DATABASE_TIMEOUT", 15)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

HUEY = {"name": "formcenter", "results": False, "immediate": False}
CACHES: dict[str, dict[str, object]]
if REDIS_URL := env.text("REDIS_URL"):
    # Longer than the second for which a worker waits on an empty queue.
    REDIS_URL += ("&" if "?" in REDIS_URL else "?") + "socket_timeout=2&socket_connect_timeout=1"
    # A list, as Django splits a text at each comma and semicolon, in a password too.
    CACHES = {"default": {"BACKEND": "formcenter.backends.cache.FailSafeRedisCache", "LOCATION": [REDIS_URL]}}
    HUEY |= {"huey_class": "formcenter.backends.queue.FailSafeRedisHuey", "url": REDIS_URL}
else:
    CACHES = {
        "default": {
            "BACKEND": "formcenter.backends.cache.FailSafeFileCache",
            "LOCATION": str(DATA_DIR / "cache"),
            "OPTIONS": {"MAX_ENTRIES": 1000},
        }
    }
    HUEY |= {
        "huey_class": "formcenter.backends.queue.FailSafeSqliteHuey",
        "filename": str(DATA_DIR / "queue.sqlite3"),
    }

MEDIA_ROOT = DATA_DIR / "uploads"
STORAGES: dict[str, dict[str, object]] = {
    "default": {"BACKEND": "formcenter.backends.storage.folder.FolderStorage"},
    "staticfiles": {"BACKEND": "formcenter.assets.files.ContentNamedStorage"},
}
if S3_BUCKET := env.text("FORMCENTER_S3_BUCKET"):
    # Without its keys boto3 would look for others, and machines that each made a secret key would disagree.
    for needed in ("FORMCENTER_S3_ACCESS_KEY", "FORMCENTER_S3_SECRET_KEY", "FORMCENTER_SECRET_KEY"):
        if not env.text(needed):
            raise SystemExit(f"FORMCENTER_S3_BUCKET needs {needed} too.")
    STORAGES["default"] = {
        "BACKEND": "formcenter.backends.storage.bucket.BucketStorage",
        "OPTIONS": {
            "bucket_name": S3_BUCKET,
            "endpoint_url": env.text("FORMCENTER_S3_ENDPOINT") or None,
            "region_name": env.text("FORMCENTER_S3_REGION", "us-east-1"),
            "access_key": env.text("FORMCENTER_S3_ACCESS_KEY"),
            "secret_key": env.text("FORMCENTER_S3_SECRET_KEY"),
            "addressing_style": env.text("FORMCENTER_S3_ADDRESSING"),
        },
    }
STATIC_URL = "/static/"
# Each has the translations that these scripts and folders use, with their imports; with none, all of them.
SCRIPT_CATALOGUES = {
    "fill": (
        "web/fill/fill.js",
        "web/form/fields/",
        "web/form/logic/",
        "web/form/markdown/",
        "web/form/tables/",
    ),
    "own": ("web/fill/", "web/form/"),
    "public": ("web/fill/public/",),
    "login": ("web/login/",),
    "console": (),
}

# Limits

DATA_UPLOAD_MAX_MEMORY_SIZE = MAX_JSON_SIZE = env.number("FORMCENTER_MAX_JSON_MB", 2) * MB
MAX_JSON_DEPTH = 32
MAX_UPLOAD_SIZE = env.number("FORMCENTER_MAX_UPLOAD_MB", 50) * MB
CLIENT_TIMEOUT = env.number("FORMCENTER_CLIENT_TIMEOUT", 30.0)
PERSON_RATE = env.number("FORMCENTER_PERSON_RATE", 6000)
APP_RATE = env.number("FORMCENTER_APP_RATE", 12000)
MAX_VISITOR_UPLOAD_SIZE = min(env.number("FORMCENTER_MAX_VISITOR_UPLOAD_MB", 10) * MB, MAX_UPLOAD_SIZE)
VISITOR_RATE = env.number("FORMCENTER_VISITOR_RATE", 6000)
VISITOR_WRITE_RATE = env.number("FORMCENTER_VISITOR_WRITE_RATE", 1200)
PROXIES = env.networks("FORMCENTER_PROXIES")
FILE_UPLOAD_HANDLERS = [
    "formcenter.api.parsers.UploadLimit",
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]

# People and apps

AUTH_USER_MODEL = "identity.Person"
AUTHENTICATION_BACKENDS = ["identity.backends.PersonBackend"]
SESSION_ENGINE = "identity.auth.session_store"
PASSWORD_HASHERS = [
    "identity.auth.hashing.Argon2Hasher",
    "django.contrib.auth.hashers.PBKDF2PasswordHasher",  # first passwords, and those chosen under 1.0.0
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_RESET_TIMEOUT = 2 * 3600
LOGIN_URL = "/login"
LOGIN_REDIRECT_URL = "/"

CAS_SERVER_URL = env.text("CAS_SERVER_URL")
CAS_VERSION = env.text("CAS_VERSION", "3")
CAS_ADMIN_REDIRECT = False
CAS_ROOT_PROXIED_AS = BASE_URL

USERBASE_URL = env.text("USERBASE_URL").rstrip("/")
USERBASE_APP_KEY = env.text("USERBASE_APP_KEY")
USERBASE_APP_SECRET = env.text("USERBASE_APP_SECRET")
DIRECTORY_CLASS = env.text("FORMCENTER_DIRECTORY_CLASS") or (
    "identity.directory.userbase.UserBase" if USERBASE_URL else "identity.directory.builtin.BuiltIn"
)
DIRECTORY_TTL = env.number("FORMCENTER_DIRECTORY_TTL", 10)

SIGNER_CLASS = env.text("FORMCENTER_SIGNER_CLASS", "identity.signing.HmacSigner")
TRUSTED_APPS = env.items("FORMCENTER_TRUSTED_APPS")

# Webhooks, WeCom and mail

WEBHOOK_HOSTS = env.items("FORMCENTER_WEBHOOK_HOSTS")
DELIVERY_TIMEOUT = env.number("FORMCENTER_DELIVERY_TIMEOUT", 10.0)
WECOM_API_URL = env.text("FORMCENTER_WECOM_API_URL", "https://qyapi.weixin.qq.com").rstrip("/")
WECOM_LOGIN_URL = env.text("FORMCENTER_WECOM_LOGIN_URL", "https://open.weixin.qq.com").rstrip("/")
EMAIL_URL = env.text("EMAIL_URL")
if EMAIL_URL:
    # smtps is TLS from the first byte, on port 465. django-environ would take it for STARTTLS.
    vars().update(Env.email_url_config(re.sub("(?i)^smtps:", "smtp+ssl:", EMAIL_URL)))
EMAIL_TIMEOUT = 600  # RFC 5321 gives a server ten minutes to confirm a mail
DEFAULT_FROM_EMAIL = env.text("FORMCENTER_FROM_EMAIL", "form-center@localhost")

# The API and the console

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_PERMISSION_CLASSES": ["formcenter.api.defaults.DenyAll"],
    "DEFAULT_PARSER_CLASSES": ["formcenter.api.parsers.StrictJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["formcenter.api.envelope.EnvelopeRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "formcenter.api.defaults.FirstRendererNegotiation",
    "DEFAULT_SCHEMA_CLASS": "oapi.openapi.operations.OperationSchema",
    "DEFAULT_METADATA_CLASS": None,
    "URL_FORMAT_OVERRIDE": None,
    "EXCEPTION_HANDLER": "formcenter.api.envelope.handle_exception",
}
SPECTACULAR_SETTINGS = {
    "DEFAULT_GENERATOR_CLASS": "oapi.openapi.generator.Generator",
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}
UNFOLD = {
    "SITE_TITLE": gettext_lazy("Form Center"),
    "THEME": "light",
    "BORDER_RADIUS": "8px",
    "SHOW_HISTORY": False,
    "SHOW_VIEW_ON_SITE": False,
    "GLOBAL_CALLBACK": "web.console.frame.frame_context",
    "COLORS": {
        "primary": {
            "50": "#eef3ff",
            "100": "#dfe8fe",
            "200": "#c2d3fc",
            "300": "#98b4f8",
            "400": "#668df1",
            "500": "#3f6de6",
            "600": "#2456d6",
            "700": "#1c45b0",
            "800": "#1b3b8d",
            "900": "#1b346f",
            "950": "#142246",
        }
    },
}
