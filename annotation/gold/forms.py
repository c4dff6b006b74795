from typing import Any

from django import forms

from extraction.errors import KpwebError
from extraction.evaluation.voting import NEED_ANSWERS, Rule

_CHOICES = {
    "votes": "At least this many votes",
    "share": "At least this percentage of the annotators",
    "weighted": "This percentage, weighted by reliability",
    "levels": "This many top vote levels",
    "union": "Every phrase that anyone gave",
}


class CountsRuleForm(forms.Form):
    """After validation, `cleaned_data["rule"]` is the rule."""

    kind = forms.ChoiceField(
        label="Keep",
        choices=[choice for choice in _CHOICES.items() if choice[0] not in NEED_ANSWERS],
    )
    threshold = forms.IntegerField(required=False, min_value=1, max_value=1000)

    def clean(self) -> None:
        given: dict[str, Any] = self.cleaned_data
        if not self.errors:
            try:
                given["rule"] = Rule(
                    given["kind"], 1 if given["kind"] == "union" else given["threshold"] or 0
                )
            except KpwebError as error:
                raise forms.ValidationError(str(error)) from error


class RuleForm(CountsRuleForm):
    kind = forms.ChoiceField(label="Keep", choices=list(_CHOICES.items()))
    min_answers = forms.IntegerField(
        label="Answers that a document needs", min_value=1, max_value=1000
    )
