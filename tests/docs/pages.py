"""The pages of the manual, and the snippets in them."""

import re
from typing import NamedTuple

from outside import SOURCE

PAGES = [
    SOURCE / "README.md",
    SOURCE / "CHANGELOG.md",
    *sorted(SOURCE.glob("docs/*.md")),
    *sorted(SOURCE.glob("examples/*/README.md")),
]


class Snippet(NamedTuple):
    page: str
    line: int
    text: str

    def __repr__(self):
        return f"{self.page}:{self.line}"


def snippets(*languages):
    return [
        Snippet(str(page.relative_to(SOURCE)), match.string.count("\n", 0, match.start(2)) + 1, match[2])
        for page in PAGES
        for match in re.finditer(r"(?ms)^```(\w*)\n(.*?)^```", page.read_text())
        if match[1] in languages
    ]
