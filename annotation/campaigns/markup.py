from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

# This preset escapes HTML and drops script links. Pictures would load from other hosts.
_MARKDOWN = MarkdownIt("js-default").disable("image")


def rendered(markdown: str) -> SafeString:
    return SafeString(_MARKDOWN.render(markdown))
