"""Django's settings, all derived from the home's. An https `public_url` makes them strict."""

from datetime import timedelta
from pathlib import Path
from typing import Any

from storage.connections import LOOPBACK, Login, owner_login, portal_login
from storage.settings import Settings
from storage.vault import read_vault

REELPULSE = Settings()

_PACKAGE = Path(__file__).parent
_public_url = REELPULSE.public_url
_public_hosts = [str(_public_url.host)] if _public_url else []


def database(login: Login) -> dict[str, Any]:
    # A page's queries are over before parallel workers or a compiler would have started.
    session = "-c search_path=app -c max_parallel_workers_per_gather=0 -c jit=off"
    options = {"connect_timeout": "10", **login, "options": session}
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": options.pop("dbname"),
        **{name.upper(): options.pop(name) for name in ("user", "password", "host", "port")},
        "OPTIONS": options,
        "TIME_ZONE": REELPULSE.timezone.key,
        "CONN_MAX_AGE": None,
        "CONN_HEALTH_CHECKS": True,
    }


DATABASES = {
    "default": database(portal_login(REELPULSE)),
    # For migrations only.
    "owner": database(owner_login(REELPULSE)),
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "axes",
    "portal",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "portal.security.protect_pages",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "portal.access.MembersOnlyMiddleware",
    # After that, since it reads the body: a stranger's upload must not reach the disk.
    "django.middleware.csrf.CsrfViewMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "portal.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_PACKAGE / "templates"],
        "OPTIONS": {"environment": "portal.templating.environment"},
    }
]
WHITENOISE_ROOT = _PACKAGE / "static"

TIME_ZONE = REELPULSE.timezone.key
LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hans", "中文"), ("en", "English")]
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LOCALE_PATHS = [REELPULSE.folder("run", "locale")]

AUTH_USER_MODEL = "portal.Member"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "overview"

# By address and client together, so that a stranger cannot lock a member out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_USERNAME_FORM_FIELD = "username"
AXES_CLIENT_IP_CALLABLE = "portal.security.client_address"
AXES_LOCKOUT_CALLABLE = "portal.views.notices.locked_out"

SECRET_KEY = read_vault(REELPULSE).portal_signing_key
ALLOWED_HOSTS = [*_public_hosts, LOOPBACK, "localhost"]
SESSION_COOKIE_NAME = "reelpulse_session"
CSRF_FAILURE_VIEW = "portal.views.notices.expired_form"
if _public_url and _public_url.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = str(_public_url).removeprefix("https://").rstrip("/")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 180 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    # Warnings would name addresses that hold tokens.
    "loggers": {"django": {"handlers": ["stderr"], "level": "ERROR", "propagate": False}},
}
