"""Settings are safe as they stand. The few that vary come from the environment."""

from datetime import timedelta
from pathlib import Path

from django.utils.csp import CSP

from kpweb import environment
from kpweb.secret import secret_key

HOME = environment.writable_home()
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
_ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

SECRET_KEY = secret_key(HOME / "secret-key")
DEBUG = environment.debug()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *environment.hosts()]
# Where a team reaches the site, through a proxy that ends TLS.
PUBLIC_URL = environment.public_url()
PROXY = environment.proxy()
if PUBLIC_URL.hostname:
    ALLOWED_HOSTS.append(PUBLIC_URL.hostname)
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL.geturl()]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST, SECURE_REDIRECT_EXEMPT = PUBLIC_URL.netloc, ["^healthz$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    # These two ask for includeSubDomains and preload, which would bind sites that are not ours.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

# Pages load nothing from other hosts, and run no script that a text could smuggle in.
SECURE_CSP = {
    "default-src": [CSP.SELF],
    # The hash is of the one style element that Cytoscape writes.
    "style-src": [CSP.SELF, "'sha256-pgvDUBa4IjFA2yuSJ2cqcyxmNYJMborsd0ORcRv9vw8='"],
    "img-src": [CSP.SELF, "data:", "blob:"],  # pictures are saved through blobs
    "object-src": [CSP.NONE],
    "form-action": [CSP.SELF],
    "base-uri": [CSP.NONE],
    "frame-ancestors": [CSP.NONE],
}

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.humanize",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "annotation.accounts",
    "annotation.jobs",
    "annotation.corpora",
    "annotation.gold",
    "annotation.experiments",
    "annotation.campaigns",
    "annotation.transfer",
    "annotation.explore",
    "annotation.resources",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "kpweb.middleware.whole_page_login",
    "kpweb.middleware.NamedFaults",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "kpweb.urls"
WSGI_APPLICATION = "kpweb.wsgi.application"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "kpweb.rendering",
            ],
        },
    }
]
FORM_RENDERER = "kpweb.rendering.FormRenderer"

DATABASES = {"default": environment.database(HOME)}
# PostgreSQL holds the job queue itself, where other machines reach it.
QUEUE_FILE = HOME / "queue.sqlite3" if "sqlite" in DATABASES["default"]["ENGINE"] else None
REDIS_URL = environment.redis_url()
# Set by `kpweb worker` where it may be on another machine than the server.
IS_REMOTE_WORKER = False

CACHE_BYTES = environment.cache_bytes()
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["annotation.accounts.tokens.Bearer"],
    "DEFAULT_PERMISSION_CLASSES": ["annotation.rest.base.MayUse"],
    "DEFAULT_THROTTLE_CLASSES": ["annotation.rest.base.RateLimit"],
    "DEFAULT_THROTTLE_RATES": {"requests": environment.rate_limit()},
    "NUM_PROXIES": 0,
    "DEFAULT_PARSER_CLASSES": ["annotation.rest.base.BoundedJson"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "annotation.rest.base.JsonOnly",
    "DEFAULT_PAGINATION_CLASS": "annotation.rest.base.Pagination",
    "DEFAULT_SCHEMA_CLASS": "annotation.rest.schema.Schema",
    "EXCEPTION_HANDLER": "annotation.rest.errors.handle",
    "DEFAULT_METADATA_CLASS": None,
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "kpweb",
    "DESCRIPTION": (
        "Send a token as `Authorization: Bearer TOKEN`. The usual way is: post files to `imports/`; "
        "wait for its job at `jobs/{id}/?wait=5`, whose result names the corpus; post to `runs/` and "
        "wait again; then read `comparisons/{id}/scores/`. To collect gold, post to `campaigns/` and "
        "`invites/`, and in the end to `campaigns/{id}/gold/`. Offsets count Unicode code points."
    ),
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": False, "validatorUrl": None},
}

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "corpora"
LOGOUT_REDIRECT_URL = "login"
# Browsers share cookies between ports, so Django's usual names would clash with other local sites.
SESSION_COOKIE_NAME = "kpweb_session"
CSRF_COOKIE_NAME = "kpweb_csrf"
# By default axes locks a whole address for ever, and so everyone behind it.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"

STATIC_URL = "static/"
STATICFILES_DIRS = [_ASSETS / "static"]
# Served from where they are, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
MAX_UPLOAD_BYTES = 1024**3
# A download that is paused for this long is broken off, which frees its thread.
STALLED_SECONDS = 900
DATA_UPLOAD_MAX_NUMBER_FILES = 10_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1024**2

USE_I18N = False
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {
        "outages": {"()": "kpweb.logs.NameOutages"},
        "repeats": {"()": "kpweb.logs.OnceAMinute"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "filters": ["outages", "repeats"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "huey": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
