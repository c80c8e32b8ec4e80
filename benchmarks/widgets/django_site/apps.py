from django.apps import AppConfig


class BooksConfig(AppConfig):
    name = "benchmarks.widgets.django_site"
    label = "books"
    verbose_name = "Books"
    default_auto_field = "django.db.models.AutoField"
