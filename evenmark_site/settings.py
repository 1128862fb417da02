"""The standalone site's settings. docs/architecture.md lists the environment variables."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from csp.constants import NONE, SELF, UNSAFE_INLINE
from django.http.request import split_domain_port

from evenmark import wording
from evenmark.conf import DEFAULTS
from evenmark_site.folder import data_folder, kept_secret
from evenmark_site.mail import mail_server

PACKAGE_DIR = Path(__file__).resolve().parent
IS_DEMO = os.environ.get("EVENMARK_DEMO") == "1"
DATA_DIR = data_folder(IS_DEMO)

EVENMARK: dict[str, Any] = {
    name: float(os.environ[f"EVENMARK_{name}"])
    for name in DEFAULTS
    if f"EVENMARK_{name}" in os.environ
}

SECRET_KEY = os.environ.get("EVENMARK_SECRET_KEY") or kept_secret(DATA_DIR / "secret_key")
DEBUG = os.environ.get("EVENMARK_DEBUG") == "1"

# Where other people reach the site, if they do: "https://marks.example.edu".
PUBLIC_URL = os.environ.get("EVENMARK_URL", "").rstrip("/")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public.netloc:
    ALLOWED_HOSTS.append(split_domain_port(_public.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [f"{_public.scheme}://{_public.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _public.scheme == "https"
# Cookies ignore the port, so the usual names would clash with other Django sites on localhost.
SESSION_COOKIE_NAME = "evenmark_session"
CSRF_COOKIE_NAME = "evenmark_csrf"
LANGUAGE_COOKIE_NAME = "evenmark_language"
EVENMARK["URL"] = PUBLIC_URL

if os.environ.get("EVENMARK_MAIL"):
    _mail = mail_server(os.environ["EVENMARK_MAIL"])
    EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.starts_tls, _mail.is_tls
    EVENMARK["MAIL_FROM"] = _mail.sender
EMAIL_TIMEOUT = 30
PASSWORD_RESET_TIMEOUT = 2 * 60 * 60
# Counts the reset messages to each address. The default would forget all but 300.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}

INSTALLED_APPS = [
    "evenmark_site",
    "scoring",
    "assessment",
    "itembank",
    "evenmark",
    "django_htmx",
    "django_q",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        # Items keep their authors' colours and alignment, from a list that can fetch nothing.
        "style-src-attr": [UNSAFE_INLINE],
        "img-src": [SELF, "data:"],
        "media-src": [SELF, "data:"],
        "font-src": [SELF],
        "connect-src": [SELF],
        "base-uri": [NONE],
        # LTI widens these two, on its own responses, to the platform concerned.
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

ROOT_URLCONF = "evenmark_site.urls"
WSGI_APPLICATION = "evenmark_site.wsgi.application"

# A wheel carries the repository's templates/ inside the package; a checkout has it alongside.
_packaged = PACKAGE_DIR / "templates"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_packaged if _packaged.is_dir() else PACKAGE_DIR.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# One file for each rater can be many. The 400 page names this limit.
DATA_UPLOAD_MAX_NUMBER_FILES = 500

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "evenmark.sqlite3",
        # Readers never wait, and writers queue for the lock before they read anything.
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 300,
        },
    }
}

_time_limit = int((DEFAULTS | EVENMARK)["JOB_TIME_LIMIT_SECONDS"])
Q_CLUSTER = {
    "name": "evenmark",
    "orm": "default",
    "workers": int(os.environ.get("EVENMARK_WORKERS", "2")),
    "timeout": _time_limit,
    "retry": _time_limit + 60,
    "max_attempts": 1,
    "ack_failures": True,
    "catch_up": False,
    "save_limit": -1,
    "poll": 0.5,
}

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "evenmark:index"
LOGOUT_REDIRECT_URL = "login"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]

LANGUAGE_CODE = "en"
LANGUAGES = list(wording.LANGUAGES.items())
LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
LANGUAGE_COOKIE_SAMESITE = "Lax"
TIME_ZONE = os.environ.get("EVENMARK_TIME_ZONE", "UTC")

# Django's default prints nothing once debug is off.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "WARNING"}, "waitress.queue": {"level": "ERROR"}},
}
