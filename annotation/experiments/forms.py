"""Forms for methods are made from their parameters' types."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms

from annotation.corpora.models import Corpus
from annotation.corpora.queries import split_choices
from annotation.experiments.models import Run
from annotation.experiments.queries import finished_runs
from annotation.gold.models import GoldSet
from extraction.errors import KpwebError
from extraction.evaluation.metrics import metric_names, title
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from extraction.methods.base import Method
from extraction.methods.parameters import Parameter, parameters
from extraction.methods.registry import configure, method_class, usable_methods

# A long paper. Anything longer is a job for a corpus.
MAX_TRIED_CHARACTERS = 200_000
TICKED = ["phraserank", "phraserank-tuned", "chains", "textrank"]


class MethodsForm(forms.Form):
    """After validation, `cleaned_data["methods"]` holds methods that are ready to run."""

    methods = forms.MultipleChoiceField(
        initial=TICKED, error_messages={"required": "Choose at least one method."}
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._kinds = usable_methods()
        self.fields["methods"].choices = [(m.name, m.name) for m in self._kinds]  # type: ignore[attr-defined]
        for kind in self._kinds:
            for parameter in parameters(kind):
                self.fields[f"{kind.name}.{parameter.name}"] = _field(parameter)

    def choices(self) -> list[dict[str, Any]]:
        """Each method with its fields, for the template."""
        choices = []
        for kind in self._kinds:
            name, method = kind.name, kind()
            fields = [self[f"{name}.{parameter.name}"] for parameter in parameters(kind)]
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
        self.fields["runs"].queryset = finished_runs(corpus)  # type: ignore[attr-defined]
        self.fields["gold"].queryset = corpus.gold_sets.all()  # type: ignore[attr-defined]


class ParametersForm(forms.Form):
    """A run's parameters, to be changed. After validation, `cleaned_data["method"]` is ready to run."""

    def __init__(self, run: Run, query: Mapping[str, Any]) -> None:
        self._name, prefix = run.method, f"p{run.pk}"
        # Left to "auto", the resource follows a change of measure.
        given = run.parameters | ({"knowledge": "auto"} if "relatedness" in run.parameters else {})
        own = {f"{prefix}-{name}": str(value) for name, value in given.items()}
        super().__init__(
            {name: query.get(name) or value for name, value in own.items()}, prefix=prefix
        )
        for parameter in parameters(method_class(run.method)):
            self.fields[parameter.name] = field = _field(parameter)
            field.widget.attrs |= {"form": "view", "title": field.help_text}
            field.help_text = ""

    def clean(self) -> None:
        if not self.errors:
            given = {
                name: value for name, value in self.cleaned_data.items() if value not in (None, "")
            }
            try:
                self.cleaned_data["method"] = configure(self._name, given)
            except KpwebError as error:
                raise forms.ValidationError(str(error)) from error


class SweepForm(forms.Form):
    """After validation, `cleaned_data["values"]` has the values of each parameter."""

    gold = forms.ModelChoiceField(GoldSet.objects.none(), empty_label=None, label="Gold set")
    protocol = forms.ChoiceField(choices=[(name, name) for name in PROTOCOLS])
    metric = forms.ChoiceField(
        choices=[(name, title(name)) for name in metric_names(PROTOCOLS[DEFAULT_PROTOCOL])],
        initial="f1@10",
    )

    def __init__(self, corpus: Corpus, method: str, *args: Any) -> None:
        super().__init__(*args)
        self.fields["gold"].queryset = corpus.gold_sets.all()  # type: ignore[attr-defined]
        self._parameters = {f"p-{p.name}": p for p in parameters(method_class(method))}
        for name, p in self._parameters.items():
            self.fields[name] = forms.CharField(
                label=p.name,
                initial=p.default,
                required=False,
                max_length=1000,
                help_text=f"{p.description} Each is {p.allowed}.",
            )

    def clean(self) -> None:
        values = self.cleaned_data["values"] = {}
        for name, parameter in self._parameters.items():
            try:
                typed = re.findall(r"[^\s,;]+", self.cleaned_data.get(name, "")) or [
                    parameter.default
                ]
                values[parameter.name] = [*dict.fromkeys(map(parameter.parse, typed))]
            except KpwebError as error:
                self.add_error(name, str(error))


class RunFileForm(forms.Form):
    file = forms.FileField(
        help_text="Run JSONL; or CSV or XLSX with the columns id, rank and keyphrase, or id and keyphrases."
    )
    label = forms.CharField(
        label="Name", max_length=200, required=False, help_text="The file's name if empty."
    )


class PairForm(forms.Form):
    a = forms.RegexField(
        r"[^\W_]", label="One phrase", max_length=200, error_messages={"invalid": "Type a word."}
    )
    b = forms.RegexField(
        r"[^\W_]", label="Another", max_length=200, error_messages={"invalid": "Type a word."}
    )
