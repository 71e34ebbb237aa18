"""The links of Markdown pages."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text())


def anchors_of(page):
    """As GitHub names them."""
    titles = re.findall(r"(?m)^#+ (.*)", prose_of(page)) if page.suffix == ".md" else []
    names = Counter(re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{name}-{number}" if number else name for name, count in names.items() for number in range(count)}


def dead_links(pages, within):
    """The links that lead to no file below `within`, or to no heading of that file."""
    dead = []
    for page in pages:
        prose = re.sub(r"`[^`\n]*`", "code", prose_of(page))
        for link in re.findall(r"(?m)(?:\]\(|^\[[^\]]+\]: +)([^)\s]+)", prose):
            parts = urlsplit(link)
            if parts.scheme:
                continue
            goal = (page.parent / unquote(parts.path) if parts.path else page).resolve()
            found = goal.exists() and goal.is_relative_to(within)
            if not found or (parts.fragment and parts.fragment not in anchors_of(goal)):
                dead.append(f"{page.relative_to(within)}: {link}")
    return dead
