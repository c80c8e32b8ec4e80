"""`python -m benchmarks.widgets.django_site FOLDER [PORT]`: Django admin, with its data in FOLDER.

It prints its address when it is ready. The user is `clerk`, and the password is `ledger-2026`.
"""

import argparse
import secrets
from datetime import date
from pathlib import Path

import django
from django.conf import settings
from django.contrib.staticfiles.handlers import StaticFilesHandler
from django.core.management import call_command
from django.core.servers.basehttp import run
from django.core.wsgi import get_wsgi_application

from benchmarks.widgets.django_admin import DATABASE, PASSWORD, USER
from benchmarks.widgets.invoices import SUPPLIERS, invoices


def configure(folder: Path) -> None:
    parts = ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")
    processors = [
        "django.template.context_processors.request",
        "django.contrib.auth.context_processors.auth",
        "django.contrib.messages.context_processors.messages",
    ]
    settings.configure(
        ALLOWED_HOSTS=["127.0.0.1"],
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / DATABASE}},
        INSTALLED_APPS=[*(f"django.contrib.{part}" for part in parts), __package__],
        MEDIA_ROOT=folder,
        MEDIA_URL="/media/",
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
        ],
        # The default takes most of a second for each sign-in.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
        ROOT_URLCONF=f"{__package__}.urls",
        SECRET_KEY=secrets.token_hex(),
        STATIC_URL="/static/",
        TEMPLATES=[
            {
                "BACKEND": "django.template.backends.django.DjangoTemplates",
                "APP_DIRS": True,
                "OPTIONS": {"context_processors": processors},
            }
        ],
        TIME_ZONE="UTC",
    )
    django.setup()


def create_data() -> None:
    # Models can only be imported once Django is set up.
    from django.contrib.auth.models import User

    from benchmarks.widgets.django_site.models import Invoice, Supplier

    call_command("migrate", run_syncdb=True, verbosity=0)
    User.objects.create_superuser(USER, password=PASSWORD)
    suppliers = {name: Supplier.objects.create(name=name) for name in SUPPLIERS}
    for day, row in enumerate(invoices(5), start=1):
        Invoice.objects.create(
            number=row["Number"],
            supplier=suppliers[row["Supplier"]],
            due=date(2026, 3, day),
            paid=row["Paid"],
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("port", type=int, nargs="?", default=0)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    is_new = not (arguments.folder / DATABASE).exists()
    configure(arguments.folder.resolve())
    if is_new:
        create_data()
    run(
        "127.0.0.1",
        arguments.port,
        StaticFilesHandler(get_wsgi_application()),
        threading=True,
        on_bind=lambda port: print(f"http://127.0.0.1:{port}/admin/", flush=True),
    )


main()
