"""The JSONL of the midas/ and taln-ls2n/ data sets on Hugging Face, where columns alone do not do."""

import re
from typing import Any

_BRACKETS = dict(zip("-LRB- -RRB- -LSB- -RSB- -LCB- -RCB-".split(), "()[]{}", strict=True))
_PER_TOKEN = ("doc_bio_tags", "sec_bio_tags", "prmu")
_LOOSE = re.compile(r" (?=[,.;:!?%)\]}](?: |$)|'s\b)|(?<=[(\[{]) ")


def plain(fields: dict[str, Any]) -> dict[str, Any]:
    """Other records come back as they are."""
    if "extractive_keyphrases" in fields or isinstance(fields.get("document"), list):
        sections = fields.pop("sec_text", None) or [fields.pop("document")]
        fields.pop("sections", None)
        fields["text"] = "\n\n".join(map(_joined, sections))
        if "extractive_keyphrases" in fields:
            phrases = fields.pop("extractive_keyphrases") + fields.pop("abstractive_keyphrases", [])
            fields["keyphrases"] = [_joined(phrase.split()) for phrase in phrases]
    elif (
        "lvl-1" in fields
    ):  # SemEval-2010 at four levels of cleaning; the second is the whole paper, cleaned
        levels = [fields.pop(f"lvl-{level}", None) for level in range(1, 5)]
        fields["text"] = levels[1] or levels[0]
    elif "prmu" not in fields:
        return fields
    return {name: value for name, value in fields.items() if name not in _PER_TOKEN}


def _joined(tokens: list[str]) -> str:
    return _LOOSE.sub("", " ".join(_BRACKETS.get(token.upper(), token) for token in tokens))
