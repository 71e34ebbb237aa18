"""Reads report.html, whose records are compressed."""

import re
import zlib
from base64 import b64decode


def shelved_lines(page):
    """The lines of JSON that the page's program unpacks."""
    blocks = re.findall(r'data-first="\d+">(.*?)</script>', page.read_text())
    return [line for block in blocks for line in zlib.decompress(b64decode(block)).decode().split("\n") if line]


def all_text(page):
    return "\n".join([page.read_text(), *shelved_lines(page)])
