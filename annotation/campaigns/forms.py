from typing import Any, ClassVar

from django import forms

from annotation.campaigns.models import Campaign, new_secret
from annotation.campaigns.services.people import INVITE_DAYS
from annotation.corpora.queries import split_choices
from annotation.experiments.queries import finished_runs
from annotation.gold.models import GoldSet

MAX_TEXT = 50_000

# Under each heading: the field, its label and its help.
_SECTIONS = {
    "The task": [
        ("name", "Name", "Annotators see it."),
        (
            "guidelines",
            "Guidelines",
            "Markdown. An edit makes a new version; each answer records the one that it followed.",
        ),
        ("answers_per_document", "Answers a document", "Each from another person."),
        ("min_phrases", "Fewest phrases", "“No keyphrases” is always allowed."),
        ("max_phrases", "Most phrases", ""),
        ("judged_top", "Phrases from each run", "They are pooled, and their origin is hidden."),
        ("cap", "Most documents a person", "Empty for no limit."),
        (
            "claim_minutes",
            "Minutes a document is held",
            "After this long with no change, it goes to someone else.",
        ),
        (
            "suggestions",
            "Suggestions",
            "They bias the gold towards that method. Accepted ones are recorded.",
        ),
    ],
    "Documents": [
        ("split", "Split", ""),
        ("sample_size", "Sample size", "For a pilot. Empty for all documents."),
        ("seed", "Seed", "The same seed draws the same documents."),
    ],
    "Practice and checks": [
        ("known_gold", "Gold set", "They are drawn from it, and are not part of the work."),
        ("practice_count", "Practice documents", "They come first, and show their solution."),
        ("check_count", "Check documents", "They look like any other."),
        ("check_every", "One check in every", "Documents."),
        ("pass_mark", "Pass mark, percent", "A person whose checks average less is flagged."),
    ],
    "Consent and crowd platforms": [
        ("consent", "Consent text", "Markdown. People must agree to it to join."),
        ("completion_code", "Completion code", "Shown to a person who has finished."),
        ("completion_url", "Completion link", "Leads back to the platform."),
    ],
}
_FIELDS = [field for section in _SECTIONS.values() for field in section]
# These chose the campaign's documents, so they cannot change afterwards.
_DRAWN = (
    "split",
    "sample_size",
    "seed",
    "known_gold",
    "practice_count",
    "check_count",
    "judged_top",
)
_NOT_JUDGING = {"min_phrases", "max_phrases", "suggestions"} | {
    name for name, _, _ in _SECTIONS["Practice and checks"]
}


class CampaignForm(forms.ModelForm):  # type: ignore[type-arg]
    guidelines = forms.CharField(max_length=MAX_TEXT, widget=forms.Textarea({"rows": 8}))
    consent = forms.CharField(
        max_length=MAX_TEXT, widget=forms.Textarea({"rows": 4}), required=False
    )
    split = forms.ChoiceField(required=False)
    completion_url = forms.URLField(required=False, max_length=500, assume_scheme="https")

    class Meta:
        model = Campaign
        fields: ClassVar = [name for name, _, _ in _FIELDS if name != "guidelines"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        instance = self.instance
        fields: dict[str, Any] = self.fields
        for name, label, help_text in _FIELDS:
            fields[name].label, fields[name].help_text = label, help_text
            fields[name].disabled = instance.pk is not None and name in _DRAWN
        fields["split"].choices = split_choices(instance.corpus)
        fields["known_gold"].queryset = GoldSet.objects.filter(corpus=instance.corpus)
        fields["suggestions"].queryset = finished_runs(instance.corpus)
        fields["known_gold"].empty_label, fields["suggestions"].empty_label = "none", "off"
        if instance.judged and instance.judged.split:
            fields["split"].choices = [(instance.judged.split,) * 2]
        for name in _NOT_JUDGING if instance.judged else ["judged_top"]:
            del fields[name]

    def sections(self) -> dict[str, list[forms.BoundField]]:
        found = {
            title: [self[n] for n, _, _ in own if n in self.fields]
            for title, own in _SECTIONS.items()
        }
        return {title: own for title, own in found.items() if own}

    def changed_settings(self) -> list[str]:
        return [name for name in self.changed_data if name != "guidelines"]


class InviteForm(forms.Form):
    label = forms.CharField(max_length=100, required=False, help_text="For your own use.")
    days = forms.IntegerField(
        label="Days until it expires", min_value=1, max_value=3650, initial=INVITE_DAYS
    )
    cap = forms.IntegerField(
        label="Most people",
        min_value=1,
        max_value=10**6,
        required=False,
        help_text="Empty for no limit.",
    )
    needs_id = forms.BooleanField(
        label="For a crowd platform",
        required=False,
        help_text="Each person needs a participant id.",
    )


class JoinForm(forms.Form):
    secret = forms.RegexField(r"^[\w-]{32}\Z", widget=forms.HiddenInput, initial=new_secret)
    name = forms.CharField(
        label="Your name or a nickname", max_length=100, help_text="Only the organisers see it."
    )
    platform_id = forms.CharField(label="Your participant id", max_length=100)
    agreed = forms.BooleanField(
        label="I have read the above, and I agree",
        error_messages={"required": "To take part, you must agree."},
    )

    def __init__(self, campaign: Campaign, needs_id: bool, id_in_link: str, *args: Any) -> None:
        super().__init__(*args)
        asked = {
            "name": not (needs_id or id_in_link),
            "platform_id": needs_id and not id_in_link,
            "agreed": campaign.consent,
        }
        self.fields = {name: field for name, field in self.fields.items() if asked.get(name, True)}
