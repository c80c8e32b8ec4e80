from django.contrib.auth.signals import user_logged_in
from django.db import models
from django.dispatch import receiver


class Supplier(models.Model):
    name = models.CharField(max_length=80, unique=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name


class Invoice(models.Model):
    # Not unique, so that an invoice that is entered twice shows as two.
    number = models.CharField(max_length=12)
    supplier = models.ForeignKey(Supplier, models.PROTECT)
    due = models.DateField()
    currency = models.CharField(max_length=3, choices={"EUR": "EUR", "USD": "USD"}, default="EUR")
    paid = models.BooleanField(default=False)
    attachment = models.FileField(blank=True)

    def __str__(self) -> str:
        return self.number


class LineItem(models.Model):
    invoice = models.ForeignKey(Invoice, models.CASCADE)
    description = models.CharField(max_length=80)
    quantity = models.PositiveIntegerField(default=1)
    price = models.DecimalField(max_digits=10, decimal_places=2)
    tax = models.CharField(max_length=8, choices={"full": "Full", "none": "None"}, default="full")

    def __str__(self) -> str:
        return self.description


class SignIn(models.Model):
    user = models.CharField(max_length=150)


@receiver(user_logged_in)
def count_sign_in(user: object, **_: object) -> None:
    SignIn.objects.create(user=str(user))
