from typing import Any

from django import forms

from annotation.corpora.models import MAX_NAME_LENGTH
from extraction.corpus.reading import FORMATS


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    widget = ManyFilesInput

    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file, initial) for file in data or [None]]


class AddForm(forms.Form):
    files = ManyFilesField(  # type: ignore[assignment]
        allow_empty_file=True,
        help_text=f"{FORMATS}; as they are, or in a zip or tar archive. Up to 1 GB.",
    )


class UploadForm(AddForm):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH, required=False, help_text="The first file's name if empty."
    )
