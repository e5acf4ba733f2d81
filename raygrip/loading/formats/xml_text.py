"""Reads XML within limits, a piece at a time, so that frames can go on."""

from __future__ import annotations

import codecs
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..model_file import AGAIN, UNDECODABLE, ModelFile

MAX_BYTES = 500_000_000
MAX_ELEMENTS = 1_000_000
MAX_DEPTH = 200
PIECE_BYTES = 1 << 16

_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(\s*)(<\?xml\s[^>]*>)?")
_ENCODING = re.compile(rb"encoding\s*=\s*[\"']([\w.-]+)")


def read_xml(source: ModelFile) -> Element:
    """The root of a file that has no entities of its own.

    Tags are as they are written. Namespaces are not looked up, as Gazebo's in URDF are often undeclared.
    """
    if source.size > MAX_BYTES:
        raise ValueError(f"It has {source.size:,} bytes, and the limit is {MAX_BYTES:,}. Convert it to GLB.")
    builder, elements, depth = TreeBuilder(), 0, 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal elements, depth
        elements, depth = elements + 1, depth + 1
        if elements > MAX_ELEMENTS or depth > MAX_DEPTH:
            raise ValueError(f"The limit for its XML is {MAX_ELEMENTS:,} elements, {MAX_DEPTH} deep.")
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag)

    def doctype(name: str, system: str | None, public: str | None, has_own: int) -> None:
        if has_own or system:
            raise ValueError("Its DOCTYPE may define entities, which can fill all memory. Remove it.")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.StartDoctypeDeclHandler, parser.CharacterDataHandler = doctype, builder.data
    parser.buffer_text = True
    try:
        with source.path.open("rb") as file:
            head = _DECLARATION.match(file.read(1024))
            assert head
            encoding = named[1].decode() if (named := _ENCODING.search(head[0])) else "utf-8"
            if b"<".decode(encoding, "ignore") != "<":  # .NET declares UTF-16, whatever it then saves
                encoding = "utf-8"
            file.seek(head.end())
            parser.Parse("\n" * head[0].count(b"\n"))  # for the line numbers in errors
            for text in codecs.iterdecode(iter(lambda: file.read(PIECE_BYTES), b""), encoding, UNDECODABLE):
                parser.Parse(text)
                source.report(0.3 * file.tell() / source.size)
        parser.Parse("", True)
    except (expat.ExpatError, LookupError, UnicodeError) as error:
        raise ValueError(f"It is truncated, or its XML is invalid ({error}). {AGAIN}") from None
    return builder.close()
