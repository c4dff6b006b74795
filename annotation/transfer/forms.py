from typing import Any

from django import forms

from annotation.corpora.models import MAX_NAME_LENGTH, Corpus
from annotation.corpora.queries import split_choices
from annotation.transfer.exporting import contents
from extraction.corpus import writing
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
        help_text=f"{FORMATS[0].upper()}{FORMATS[1:]}. "
        "For a folder, select all its files, or send it as a zip or tar archive. Up to 1 GB.",
    )


class UploadForm(AddForm):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH, required=False, help_text="The first file's name if empty."
    )


class ExportForm(forms.Form):
    content = forms.ChoiceField()
    form = forms.ChoiceField(
        label="Format", choices=[(name, own.title) for name, own in writing.FORMATS.items()]
    )
    split = forms.ChoiceField(label="Documents", required=False)
    names = forms.BooleanField(label="Annotators' names, and not pseudonyms", required=False)

    def __init__(self, corpus: Corpus, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["content"].choices = contents(corpus).items()  # type: ignore[attr-defined]
        self.fields["split"].choices = split_choices(corpus)  # type: ignore[attr-defined]
