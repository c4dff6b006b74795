import bz2
import math
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest

from extraction.errors import InputError, ResourceError
from extraction.knowledge.measures import MEASURES
from extraction.knowledge.wikipedia.build import build_index
from extraction.knowledge.wikipedia.index import index_path, wikipedia
from extraction.knowledge.wikipedia.wikitext import Site, raw_links
from tests.dumps import SMALL_WIKI, dump

WHOLE = dump(SMALL_WIKI)


def senses(key):
    return [
        (wikipedia().title(concept), round(share, 3)) for concept, share in wikipedia().senses(key)
    ]


def contents():
    info = wikipedia().info
    return [info[name] for name in ("articles", "concepts", "links", "labels")], senses("bank")


def write(folder, name, data):
    (folder / name).write_bytes(data)
    return str(folder / name)


def test_an_anchor_has_its_commonness(index):
    # Three links and the title, against two links and the title without its qualifier.
    assert senses("bank") == [("Bank", round(4 / 7, 3)), ("Bank (geography)", round(3 / 7, 3))]


def test_double_redirects_are_followed_and_loops_lead_nowhere(index):
    assert (index["articles"], index["redirects"]) == (10, 4)
    assert senses("lending") == senses("borrowing") == [("Loan", 1)]
    assert senses("ping") == []


def test_relatedness_is_one_minus_equation_13(index):
    concepts = [
        wikipedia().senses(key)[0].concept for key in ("loan", "interest rate", "debt", "music")
    ]
    related = MEASURES["links"].relate(wikipedia(), np.array(concepts))
    assert related[0] == pytest.approx([1, 1 - math.log(3 / 2) / math.log(10 / 3), 0, 0], abs=1e-6)


def test_only_links_to_articles_count():
    text = """[[heat_pump#History|pumps]] [[bus]]es [[File:A.png|thumb|A [[coil]]]] [[Category:Heat]]
        [[de:Wärme]] [[wikt:heat]] <!-- [[hidden]] --> <nowiki>[[quoted]]</nowiki> [[#Top]] [[AT&amp;T]]
        [[Star Trek: Voyager]]"""
    site = Site("enwiki", "en", frozenset(), capitalises=True)
    found = {
        site.article(target): anchor for target, anchor in raw_links(text) if site.article(target)
    }
    assert found == {
        "Heat pump": "pumps",
        "Bus": "buses",
        "Coil": "coil",
        "AT&T": "AT&amp;T",
        "Star Trek: Voyager": "Star Trek: Voyager",
    }


def test_another_language_edition_uses_its_own_namespaces(home, tmp_path):
    pages = {
        "Wärme": "[[öl]] [[Kategorie:Physik]] [[Bild:Ofen.jpg]]",
        "Kategorie:Physik": "[[Wärme]]",
    }
    info = build_index(
        [write(tmp_path, "de.xml", dump(pages, "dewiki", "de", ["Kategorie"]))], jobs=1
    )
    assert (info["language"], info["articles"], info["links"]) == ("de", 1, 1)
    assert senses("öl") == [("Öl", 1)]


def test_compressed_parts_on_several_cores_give_the_same_index(index, tmp_path):
    expected, pages = contents(), list(SMALL_WIKI.items())
    second = dump(dict(pages[5:]))
    multistream = bz2.compress(second[:300]) + bz2.compress(second[300:])
    parts = [
        write(tmp_path, "2.bz2", multistream),
        write(tmp_path, "1.bz2", bz2.compress(dump(dict(pages[:5])))),
    ]
    assert build_index(parts, jobs=2)["dumps"] == wikipedia().info["dumps"] == ["2.bz2", "1.bz2"]
    assert contents() == expected


def test_a_dump_streams_from_a_url(index, tmp_path):
    expected = contents()
    write(tmp_path, "dump.xml.bz2", bz2.compress(WHOLE))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{host.server_port}"
        assert build_index([f"{address}/dump.xml.bz2"], jobs=1)["dumps"] == ["dump.xml.bz2"]
        with pytest.raises(InputError, match=r"cannot be opened .*404"):
            build_index([f"{address}/other.bz2"], jobs=1)
        host.shutdown()
    assert contents() == expected


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (WHOLE[:-200], "cut short"),
        (bz2.compress(WHOLE)[:-50], "cut short|not a MediaWiki"),
        (WHOLE.replace(b"</revision>", b"", 1), "not well-formed"),
        (b"Dear diary", "not a MediaWiki XML dump"),
        (b"", "not a MediaWiki XML dump"),
        (dump({}), "no articles"),
        (dump({"Music": "No links."}), "no links"),
    ],
    ids=["cut", "cut-bz2", "broken", "text", "empty", "no-articles", "no-links"],
)
def test_a_bad_dump_keeps_the_old_index_and_leaves_nothing(index, home, tmp_path, data, message):
    before = index_path().read_bytes()
    with pytest.raises(InputError, match=message):
        build_index([write(tmp_path, "bad", data)], jobs=1)
    assert index_path().read_bytes() == before
    assert [path.name for path in home.iterdir() if path.suffix != ".lock"] == ["wikipedia.tables"]


def test_parts_of_two_wikis_are_refused(home, small_dump, tmp_path):
    with pytest.raises(InputError, match="is from dewiki"):
        build_index(
            [str(small_dump), write(tmp_path, "de.xml", dump(SMALL_WIKI, "dewiki"))], jobs=1
        )
    assert not index_path().exists()


def test_a_damaged_index_says_so(index):
    index_path().write_bytes(index_path().read_bytes()[:-20])
    with pytest.raises(ResourceError, match="build it again"):
        wikipedia()
