from django import forms


class BuildForm(forms.Form):
    dumps = forms.CharField(
        widget=forms.Textarea({"rows": 3, "spellcheck": "false"}),
        help_text="A pages-articles dump (.xml or .bz2) or its parts, one a line: "
        "URLs, or paths on the server.",
    )

    def clean_dumps(self) -> list[str]:
        # "Copy as path" puts quotation marks around a path.
        return [
            dump
            for line in self.cleaned_data["dumps"].splitlines()
            if (dump := line.strip().strip("\"'"))
        ]


class BncForm(forms.Form):
    file = forms.FileField(
        label="BNC word list", help_text="Kilgarriff's all.num.o5.gz, the thesis's source of IDF."
    )
