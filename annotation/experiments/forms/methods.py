"""Forms for methods are made from their parameters' types."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django import forms

from annotation.accounts.models import User
from annotation.corpora.models import Corpus
from annotation.corpora.queries import split_choices
from annotation.experiments.access import models_for
from annotation.experiments.models import Run
from annotation.experiments.queries import with_local_model
from annotation.gold.models import GoldSet
from extraction.errors import KpwebError
from extraction.evaluation.metrics import metric_names, title
from extraction.evaluation.protocols import DEFAULT_PROTOCOL, PROTOCOLS
from extraction.methods.base import Method
from extraction.methods.parameters import Parameter, parameters
from extraction.methods.registry import DEFAULT_METHOD, configure, method_class, usable_methods
from extraction.text.languages import LANGUAGES

# A long paper. Anything longer is a job for a corpus.
MAX_TRIED_CHARACTERS = 200_000
MAX_LIST_CHARACTERS = 100_000
TICKED = [DEFAULT_METHOD, "phraserank", "chains", "textrank"]
_COMMON = parameters(Method)


class MethodsForm(forms.Form):
    """After validation, `cleaned_data["methods"]` holds methods that are ready to run."""

    methods = forms.MultipleChoiceField(error_messages={"required": "Choose at least one method."})
    language = forms.ChoiceField(
        choices=[("", "recognise it"), *sorted(LANGUAGES.items(), key=lambda own: own[1])],
        required=False,
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._kinds = {kind.name: kind for kind in usable_methods() if not kind.needs_model}
        self._models = {f"model-{model.pk}": model for model in models_for(user)}
        self.fields["methods"].choices = [(name, name) for name in (*self._kinds, *self._models)]  # type: ignore[attr-defined]
        self.fields |= {parameter.name: _field(parameter) for parameter in _COMMON}
        for name, kind in self._kinds.items():
            self.fields |= {f"{name}.{p.name}": _field(p) for p in own_parameters(kind)}

    def choices(self) -> list[dict[str, Any]]:
        """Each method with its fields, for the template."""
        found: list[dict[str, Any]] = [
            {"value": name, "label": kind().label(), "summary": kind.summary}
            | self._group([f"{name}.{p.name}" for p in own_parameters(kind)])
            for name, kind in self._kinds.items()
        ]
        found += [
            {
                "value": value,
                "label": model,
                "summary": f"Trained on {model.documents:,} documents of {model.corpus}.",
            }
            for value, model in self._models.items()
        ]
        return [own | {"chosen": own["value"] in (self["methods"].value() or ())} for own in found]

    def common(self) -> dict[str, Any]:
        return self._group([*(parameter.name for parameter in _COMMON), "language"])

    def _group(self, names: list[str]) -> dict[str, Any]:
        fields = [self[name] for name in names]
        changed = self.is_bound and any(
            f.errors or (f.data and f.name in self.changed_data) for f in fields
        )
        return {"fields": fields, "open": changed}

    def clean(self) -> None:
        if not self.errors:
            with _as_invalid():
                self.cleaned_data["methods"] = [
                    *map(self._method, dict.fromkeys(self.cleaned_data["methods"]))
                ]

    def _method(self, name: str) -> Method:
        common = _given(
            {parameter.name: self.cleaned_data[parameter.name] for parameter in _COMMON}
        )
        if model := self._models.get(name):
            return configure(
                model.method, with_local_model(model.method, common | {"model": model.digest})
            )
        own = {
            p.name: self.cleaned_data[f"{name}.{p.name}"] for p in own_parameters(self._kinds[name])
        }
        return configure(name, common | _given(own))


def own_parameters(kind: type[Method]) -> list[Parameter]:
    """Those that only this method has, and that the site's users may set."""
    return [p for p in parameters(kind) if p not in _COMMON and not p.on_the_server]


def _given(values: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in values.items() if value not in (None, "")}


@contextmanager
def _as_invalid() -> Iterator[None]:
    try:
        yield
    except KpwebError as error:
        raise forms.ValidationError(str(error)) from error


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
    if parameter.type is str:
        return forms.CharField(
            max_length=MAX_LIST_CHARACTERS, widget=forms.Textarea({"rows": 2}), **shared
        )
    limits: dict[str, Any] = {"min_value": parameter.minimum, "max_value": parameter.maximum}
    return (forms.IntegerField if parameter.type is int else forms.FloatField)(**limits, **shared)


def gold_field() -> forms.ModelChoiceField[GoldSet]:
    return forms.ModelChoiceField(
        GoldSet.objects.none(), required=False, empty_label=None, label="Gold set"
    )


class RunForm(MethodsForm):
    split = forms.ChoiceField(label="Documents", required=False)
    gold = gold_field()

    def __init__(self, user: User, corpus: Corpus, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.initial.setdefault("methods", TICKED)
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

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(user, *args, initial={"methods": [DEFAULT_METHOD]})
        del self.fields["text"].widget.attrs["maxlength"]


class ParametersForm(forms.Form):
    """A run's parameters, to be changed. After validation, `cleaned_data["method"]` is ready to run."""

    def __init__(self, run: Run, query: Mapping[str, Any]) -> None:
        self._run, prefix = run, f"p{run.pk}"
        # Left to "auto", the resource follows a change of measure.
        given = run.parameters | ({"knowledge": "auto"} if "relatedness" in run.parameters else {})
        own = {f"{prefix}-{name}": str(value) for name, value in given.items()}
        super().__init__(
            {name: query.get(name, value) for name, value in own.items()}, prefix=prefix
        )
        for parameter in own_parameters(method_class(run.method)) + _COMMON:
            self.fields[parameter.name] = field = _field(parameter)
            if parameter.type is str and not parameter.choices:
                field.widget = forms.TextInput()
            field.widget.attrs |= {"form": "view", "title": field.help_text}
            field.help_text = ""

    def clean(self) -> None:
        if not self.errors:
            fixed = {
                name: value
                for name, value in self._run.parameters.items()
                if name not in self.fields
            }
            with _as_invalid():
                given = with_local_model(self._run.method, fixed | _given(self.cleaned_data))
                self.cleaned_data["method"] = configure(self._run.method, given)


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
        self._parameters = {f"p-{p.name}": p for p in own_parameters(method_class(method))}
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
