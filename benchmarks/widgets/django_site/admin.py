from django.contrib import admin

from benchmarks.widgets.django_site.models import Invoice, LineItem, Supplier


@admin.register(Supplier)
class SupplierAdmin(admin.ModelAdmin):
    search_fields = ("name",)


class LineItemInline(admin.TabularInline):
    model = LineItem
    extra = 1


@admin.register(Invoice)
class InvoiceAdmin(admin.ModelAdmin):
    autocomplete_fields = ("supplier",)
    inlines = (LineItemInline,)
    list_display = ("number", "supplier", "due", "paid")
    ordering = ("number",)
    search_fields = ("number",)
