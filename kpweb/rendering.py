"""What every template can use."""

from django import template
from django.forms.renderers import TemplatesSetting
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, view: str, *arguments: object) -> str:
    url = reverse(view, args=arguments)
    current = "page" if url == context.request.path else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.inclusion_tag("parts/copy.html", takes_context=True)
def copyable(context: template.RequestContext, label: str, path: str) -> dict[str, str]:
    """A link to one of our pages, to be passed on."""
    return {"label": label, "link": context.request.build_absolute_uri("/")[:-1] + path}


@register.inclusion_tag("parts/selects.html")
def select(*selects: object) -> dict[str, object]:
    return {"selects": selects}


@register.inclusion_tag("parts/sorter.html", takes_context=True)
def sorter(
    context: template.RequestContext, heading: str, key: str, number: bool = False
) -> dict[str, object]:
    """The heading of a column that sorts its table. Numbers start with the largest."""
    order = {key: "ascending", f"-{key}": "descending"}.get(context["sort"])
    descends = order == "ascending" or (number and not order)
    return {"heading": heading, "number": number, "order": order, "next": "-" * descends + key}
