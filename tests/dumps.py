"""Small MediaWiki dumps."""

from xml.sax.saxutils import escape, quoteattr

# A text that starts with ">" is a redirect.
SMALL_WIKI = {
    "Money": "A [[bank]] gives [[loan]]s at an [[interest rate]].",
    "Credit": "[[Bank]]s and [[Lending|lending]], by [[interest rate|rates]].",
    "Debt": "A [[loan]] from a [[bank]].",
    "Inflation": "It moves the [[interest rate]].",
    "Flood": "A [[river]] breaks its [[Bank (geography)|bank]].",
    "Erosion": "[[River]]s wear their [[Bank (geography)|banks]] away.",
    "Bank": "It keeps [[money]].",
    "Loan": "A kind of [[debt]].",
    "River": "It can [[flood]].",
    "Music": "No links here.",
    "Lending": ">Borrowing",
    "Borrowing": ">Loan",
    "Ping": ">Pong",
    "Pong": ">Ping",
}


def dump(pages, name="testwiki", language="en", namespaces=("Talk", "Category")):
    spaces = "".join(f'<namespace key="{n}">{s}</namespace>' for n, s in enumerate(namespaces, 1))
    parts = [
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">'
        f"<siteinfo><dbname>{name}</dbname><case>first-letter</case>"
        f"<namespaces>{spaces}</namespaces></siteinfo>"
    ]
    for title, text in pages.items():
        redirect = f"<redirect title={quoteattr(text[1:])} />" if text.startswith(">") else ""
        space = int(title.partition(":")[0] in namespaces)
        parts.append(
            f"<page><title>{escape(title)}</title><ns>{space}</ns>{redirect}"
            f"<revision><text>{escape(text)}</text></revision></page>"
        )
    return "\n".join([*parts, "</mediawiki>\n"]).encode()
