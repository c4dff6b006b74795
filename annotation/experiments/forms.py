"""Forms for methods are made from their parameters' types."""

from typing import Any

from django import forms

from annotation.corpora.models import Corpus
from annotation.corpora.queries import split_choices
from annotation.experiments.models import Run
from annotation.gold.models import GoldSet
from extraction.errors import KpwebError
from extraction.evaluation.protocols import PROTOCOLS
from extraction.methods.base import Method
from extraction.methods.parameters import Parameter, parameters
from extraction.methods.registry import METHODS, configure, method_class

# A long paper. Anything longer is a job for a corpus.
MAX_TRIED_CHARACTERS = 200_000


class MethodsForm(forms.Form):
    """After validation, `cleaned_data["methods"]` holds methods that are ready to run."""

    methods = forms.MultipleChoiceField(
        choices=[(name, name) for name in METHODS],
        initial=list(METHODS),
        error_messages={"required": "Choose at least one method."},
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name in METHODS:
            for parameter in parameters(method_class(name)):
                self.fields[f"{name}.{parameter.name}"] = _field(parameter)

    def choices(self) -> list[dict[str, Any]]:
        """Each method with its fields, for the template."""
        choices = []
        for name in METHODS:
            method = method_class(name)()
            fields = [self[f"{name}.{parameter.name}"] for parameter in parameters(type(method))]
            changed = any(
                field.errors or (field.data and field.name in self.changed_data)
                for field in fields
                if self.is_bound
            )
            chosen = name in (self["methods"].value() or ())
            choices.append({"method": method, "fields": fields, "chosen": chosen, "open": changed})
        return choices

    def clean(self) -> None:
        if not self.errors:
            try:
                self.cleaned_data["methods"] = [
                    self._method(name) for name in dict.fromkeys(self.cleaned_data["methods"])
                ]
            except KpwebError as error:
                raise forms.ValidationError(str(error)) from error

    def _method(self, name: str) -> Method:
        given = {
            p.name: self.cleaned_data[f"{name}.{p.name}"] for p in parameters(method_class(name))
        }
        return configure(
            name, {key: value for key, value in given.items() if value not in (None, "")}
        )


def _field(parameter: Parameter) -> forms.Field:
    shared: dict[str, Any] = {
        "label": parameter.name,
        "initial": str(parameter.default) if parameter.type is bool else parameter.default,
        "help_text": parameter.description,
        "required": False,
    }
    if parameter.type is bool:
        return forms.ChoiceField(choices=[("True", "yes"), ("False", "no")], **shared)
    if parameter.choices:
        return forms.ChoiceField(
            choices=[(choice, choice) for choice in parameter.choices], **shared
        )
    limits: dict[str, Any] = {"min_value": parameter.minimum, "max_value": parameter.maximum}
    return (forms.IntegerField if parameter.type is int else forms.FloatField)(**limits, **shared)


def _gold_field() -> "forms.ModelChoiceField[GoldSet]":
    return forms.ModelChoiceField(
        GoldSet.objects.none(), required=False, empty_label=None, label="Gold set"
    )


class RunForm(MethodsForm):
    split = forms.ChoiceField(label="Documents", required=False)
    gold = _gold_field()

    def __init__(self, corpus: Corpus, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["split"].choices = split_choices(corpus)  # type: ignore[attr-defined]
        self.fields["gold"].queryset = corpus.gold_sets.all()  # type: ignore[attr-defined]


class TryForm(MethodsForm):
    text = forms.CharField(
        max_length=MAX_TRIED_CHARACTERS,
        # With a maxlength attribute, a browser would cut a pasted text short without a word.
        widget=forms.Textarea({"rows": 12}),
        error_messages={
            "max_length": "Above %(limit_value)d characters, upload the text as a corpus."
        },
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        del self.fields["text"].widget.attrs["maxlength"]


class CompareForm(forms.Form):
    runs = forms.ModelMultipleChoiceField(
        Run.objects.none(), error_messages={"required": "Choose at least one run."}
    )
    gold = _gold_field()
    protocol = forms.ChoiceField(choices=[(name, name) for name in PROTOCOLS])

    def __init__(self, corpus: Corpus, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["runs"].queryset = corpus.runs.filter(finished__isnull=False)  # type: ignore[attr-defined]
        self.fields["gold"].queryset = corpus.gold_sets.all()  # type: ignore[attr-defined]
