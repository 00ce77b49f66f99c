"""Telling a file's format from its content."""

import re
import zipfile

from bioid_core.formats import limits
from bioid_core.formats.files.decoding import find_encoding
from bioid_core.formats.files.sources import Source
from bioid_core.formats.files.strays import check_name
from bioid_core.formats.files.xml_parsing import root_name
from bioid_core.formats.lists.pubtator import is_pubtator
from bioid_core.support.errors import InputError

_XML_ROOTS = {
    **dict.fromkeys(("collection", "document"), "bioc"),
    **dict.fromkeys(("article", "pmc-articleset", "OAI-PMH", "record"), "jats"),
    **dict.fromkeys(("TEI", "teiCorpus"), "tei"),
}
_PDF = re.compile(rb"\A\s*%PDF-|%PDF-[12]\.[0-9] ?[\r\n]")
_XML = re.compile(r"\s*<(\?xml|!|[A-Za-z][\w:.-]*[\s>/])")
_HTML = re.compile(
    r"(?>\s*(?:<\?xml.*?>|<!--.*?-->))*+\s*"
    r"<(?:!doctype\s+html|html|head|meta|body|main|section|div|figure|p)[\s>]"
    r"|(?:From: <Saved by|MIME-Version:).*?multipart/related",
    re.IGNORECASE | re.DOTALL,
)
_JSON = re.compile(r"\s*(\{\s*([\"'}]|\w+\s*:|$)|\[\s*([\[{\"\]]|$))")
_TOKENS = re.compile(r"# id = .*\r?\n# article = |# doc_id = |-DOCSTART-")
_REMARKS = re.compile(r"(\s*+(```|//|/\*|#).*+)++")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
_IMAGE = "it is an image, not text. Give it together with its article, or paste the caption."
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "it is an old or password-protected Office file. Save it as docx or xlsx.",
    b"{\\rtf": "it is an RTF file. Save it as docx or as plain text.",
    b"BZh91AY": "it is a bzip2 archive. Unpack it, or pack it as gz, xz or zip.",
    b"bplist00": "it is a Safari web archive. Save the page as Page Source instead.",
    **dict.fromkeys(
        (b"\x89PNG", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"GIF87a", b"GIF89a"), _IMAGE
    ),
}
_HEAD = 65_536


def recognise(source: Source) -> str:
    """The format's name; `text` stands for running text and for a table alike."""
    limits.check_size(source.size(), limits.MAX_FILE_SIZE, "a file")
    head = source.head(1024 + 10)
    if head.startswith(b"PK\x03\x04"):
        return _office_format(source)
    # As for any PDF viewer, a mail gateway's lines may stand before its header.
    if _PDF.search(head):
        return "pdf"
    for signature, cause in _UNREADABLE.items():
        if head.startswith(signature):
            raise InputError(cause)
    return _text_format(source)


def _office_format(source: Source) -> str:
    with source.open() as stream, zipfile.ZipFile(stream) as archive:
        # zipfile never unpacks more than a member declares.
        parts = [m for m in archive.infolist() if "/media/" not in m.filename]
    if sum(part.file_size for part in parts) > limits.MAX_WHOLE_FILE_SIZE:
        raise InputError(
            f"without its images it unpacks to more than {limits.MAX_WHOLE_FILE_SIZE // limits.MIB}"
            " MB, the limit for this kind of file. Split it into smaller files."
        )
    names = {part.filename for part in parts}
    if "word/document.xml" in names:
        return "word"
    if "xl/workbook.xml" in names:
        return "xlsx"
    raise InputError("it is neither a Word nor an Excel file. Save it as docx, xlsx or CSV.")


def _text_format(source: Source) -> str:
    opening = source.head(_HEAD).decode(find_encoding(source), errors="replace").lstrip("\ufeff")
    # A stray control character is common in text from a PDF; one in twenty is not.
    if len(_CONTROL.findall(opening)) > max(2, len(opening) // 20) or "\0" in opening[:8]:
        raise InputError(
            "it is a binary file of no known kind. Give text, CSV, TSV, xlsx, JATS, BioC, "
            "PubTator, JSON, Word, PDF or a saved web page."
        )
    if not opening.strip() and source.size() < _HEAD:
        raise InputError("it is empty.")
    if _HTML.match(opening):
        return "html"
    if "fig" not in opening.lower():
        check_name(source.short_name, f'a text that starts with "{" ".join(opening.split())[:40]}"')
    if _XML.match(opening):
        return _xml_format(source)
    if _JSON.match(opening):
        return "json"
    if is_pubtator(opening):
        return "pubtator"
    remark = _REMARKS.match(opening)
    if remark and any(start.match(opening, remark.end()) for start in (_JSON, _XML)):
        raise InputError("line 1: a comment or code fence stands before the data. Remove it.")
    if _TOKENS.match(opening):
        raise InputError(
            "it has a token a line (CoNLL or IOB), and so lacks the captions' exact text. "
            "Export them as jsonl instead."
        )
    return "text"


def _xml_format(source: Source) -> str:
    with source.open() as stream:
        root = root_name(stream)
    if root not in _XML_ROOTS:
        raise InputError(
            f"it is XML that starts with <{root}>, not BioC (<collection>), JATS (<article>), "
            "an OAI reply, TEI or a web page."
        )
    return _XML_ROOTS[root]
