"""The standalone site's settings. docs/admin/running.md lists the environment variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from csp.constants import NONE, SELF, UNSAFE_INLINE
from django.http.request import split_domain_port

from evenmark import wording
from evenmark.conf import DEFAULTS
from evenmark_site import environment, stores
from evenmark_site.folder import KEY_FILE, data_folder, kept_secret
from evenmark_site.mail import mail_server

environment.refuse_misspellings(DEFAULTS)

PACKAGE_DIR = Path(__file__).resolve().parent
IS_DEMO = environment.switch("DEMO")
DATA_DIR = data_folder(IS_DEMO)

EVENMARK: dict[str, Any] = {
    name: environment.number(name) for name in DEFAULTS if environment.text(name)
}

SECRET_KEY = environment.text("SECRET_KEY") or kept_secret(DATA_DIR / KEY_FILE)
DEBUG = environment.switch("DEBUG")

# Where other people reach the site, if they do: "https://marks.example.edu".
PUBLIC_URL = environment.origin("URL")
_public = urlsplit(PUBLIC_URL)
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if _public.netloc:
    ALLOWED_HOSTS.append(split_domain_port(_public.netloc)[0])
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
_is_https = _public.scheme == "https"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = _is_https
SECURE_SSL_REDIRECT, SECURE_SSL_HOST = _is_https, _public.netloc or None
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if _is_https else 0
# HSTS for subdomains, and preloading, bind other sites too: only the domain's owner can choose.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# The server speaks no TLS, so an https address proves that there is a proxy.
TRUSTED_PROXIES = environment.networks("PROXY", "127.0.0.1,::1" if _is_https else "")
# Cookies ignore the port, so the usual names would clash with other Django sites on localhost.
SESSION_COOKIE_NAME = "evenmark_session"
CSRF_COOKIE_NAME = "evenmark_csrf"
LANGUAGE_COOKIE_NAME = "evenmark_language"
EVENMARK["URL"] = PUBLIC_URL

if environment.text("MAIL"):
    _mail = mail_server(environment.text("MAIL"))
    EMAIL_HOST, EMAIL_PORT = _mail.host, _mail.port
    EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _mail.user, _mail.password
    EMAIL_USE_TLS, EMAIL_USE_SSL = _mail.starts_tls, _mail.is_tls
    EVENMARK["MAIL_FROM"] = _mail.sender
EMAIL_TIMEOUT = 30
PASSWORD_RESET_TIMEOUT = 2 * 60 * 60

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
    "rest_framework",  # Only for the translations of its messages.
]

MIDDLEWARE = [
    "evenmark_site.health.Health",
    "evenmark_site.proxy.behind_proxy",
    "django.middleware.security.SecurityMiddleware",
    "evenmark_site.static_files.StaticFiles",
    "assessment.lti.middleware.LaunchMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "evenmark_site.limits.remembering_browsers",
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
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "evenmark_site.static_files.VersionedStorage"},
}
WHITENOISE_USE_FINDERS = True
WHITENOISE_AUTOREFRESH = DEBUG
WHITENOISE_IMMUTABLE_FILE_TEST = r"^/static/v[0-9a-f]{12}/"
WHITENOISE_MAX_AGE = 0

# The demo's made-up people and printed password must never reach a real site's stores.
_database_url = "" if IS_DEMO else environment.text("DATABASE_URL")
_redis_url = "" if IS_DEMO else environment.text("REDIS_URL")
DATABASES = {"default": stores.database(_database_url, DATA_DIR)}
DATA_PLACE = f"the database {DATABASES['default']['NAME']}" if _database_url else str(DATA_DIR)
CACHES = {
    "default": stores.cache(_redis_url, _database_url, DATA_DIR),
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

_time_limit = int((DEFAULTS | EVENMARK)["JOB_TIME_LIMIT_SECONDS"])
Q_CLUSTER = {
    "name": "evenmark",
    **stores.broker(_redis_url),
    "workers": environment.count("WORKERS", 2),
    # A busy machine should leave jobs in the queue for an idle one.
    "queue_limit": 1,
    # Its statistics, written twice a second, are not worth sharing.
    "cache": "process",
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
TIME_ZONE = environment.time_zone("TIME_ZONE")

# Django's default prints nothing once debug is off.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {"django": {"level": "WARNING"}, "waitress.queue": {"level": "ERROR"}},
}
