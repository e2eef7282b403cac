"""Fixtures for the tests of the HTML report."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import pytest

FINAL = "S -> NP VP\nVP -> NP 'V' | 'V'\nNP -> 'N' | 'D' 'A'* 'N'\n"
MEDIAL = "S -> NP VP\nVP -> 'V' NP | 'V'\nNP -> 'N' | 'D' 'A'* 'N'\n"
STRINGS = {"N N V": 30, "N D N V": 20, "N V": 10, "D A A N N V": 10, "V V N": 5}


@pytest.fixture
def toy(write):
    """Return report arguments with which `final` wins and fails on 5 of 75 utterances."""
    lines = [text for index in range(30) for text, count in STRINGS.items() if index < count]
    return {
        "corpus": write("toy.tags", "\n".join(lines)),
        "against": [
            write("medial.cfg", MEDIAL),
            write("final.cfg", f"# The verb comes\n# last. It was written in May.\n{FINAL}"),
        ],
    }


class _TreeParser(HTMLParser):
    """Build an element tree, and fail on a mismatched end tag."""

    def __init__(self):
        super().__init__()
        self.builder = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        self.builder.start(tag, dict(attrs))
        if tag in ("meta", "link", "wbr"):
            self.builder.end(tag)

    def handle_endtag(self, tag):
        assert self.builder.end(tag).tag == tag

    def handle_data(self, data):
        self.builder.data(data)


class Page:
    def __init__(self, html):
        parser = _TreeParser()
        parser.feed(html)
        self.root = parser.builder.close()

    def find_element(self, key):
        return self.root.find(f".//*[@id='{key}']")

    def get_text(self, key):
        return _extract_text(self.find_element(key))

    def get_rows(self, key):
        return [[_extract_text(cell) for cell in row] for row in self.find_element(key).iter("tr")]

    def get_rules(self, grammar):
        """Map each rule to its probability, its example, and the phrase in the example."""
        listings = self.find_element("rules").iter("details")
        (listing,) = (element for element in listings if element[0].text.strip() == grammar)
        return {
            f"{_extract_text(head)} {_extract_text(row[1])}": (
                _extract_text(row[0]),
                _extract_text(row[2]),
                row[2].findtext("b"),
            )
            for head, *rows in listing.iter("table")
            for row in rows
            if len(row) == 3
        }


def _extract_text(element):
    return " ".join("".join(element.itertext()).split())


@pytest.fixture
def read_page():
    return Page
