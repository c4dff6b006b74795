from typing import Any

from django import forms

from annotation.corpora.models import Corpus
from annotation.experiments.forms.methods import gold_field
from annotation.experiments.models import Run
from annotation.experiments.queries import finished_runs
from annotation.gold.models import GoldSet
from extraction.evaluation.protocols import PROTOCOLS


class CompareForm(forms.Form):
    runs = forms.ModelMultipleChoiceField(
        Run.objects.none(), error_messages={"required": "Choose at least one run."}
    )
    gold = gold_field()
    protocol = forms.ChoiceField(choices=[(name, name) for name in PROTOCOLS])

    def __init__(self, corpus: Corpus, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["runs"].queryset = finished_runs(corpus)  # type: ignore[attr-defined]
        self.fields["gold"].queryset = corpus.gold_sets.all()  # type: ignore[attr-defined]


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


class TrainForm(forms.Form):
    gold = forms.ModelChoiceField(GoldSet.objects.none(), empty_label=None, label="Gold set")
    name = forms.CharField(max_length=100, help_text="The same name again makes its next version.")
    method = forms.ChoiceField(choices=[("learned", "Learned"), ("kea", "KEA, the baseline")])
    encoder = forms.BooleanField(
        label="Use the sentence encoder",
        initial=True,
        required=False,
        help_text="For Learned: more accurate, and slower. Its first use fetches 23 MB.",
    )

    def __init__(self, corpus: Corpus, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["gold"].queryset = corpus.gold_sets.all()  # type: ignore[attr-defined]
