"""The stand-in pictures and attachments that articles link to."""

from caifeng.demo.markup import fill

_POSTER = """<svg xmlns="http://www.w3.org/2000/svg" width="600" height="800">
<rect width="600" height="800" fill="#8c2f2f"/>
<g fill="#fff" text-anchor="middle" font-family="sans-serif">
<text x="300" y="360" font-size="28">{title}</text>
<text x="300" y="440" font-size="18">虚构海报 · A fictional poster</text>
</g></svg>"""
# As an address, since words that every attachment shared would top the demo's hot words.
_PDF_TEXT = b"BT /F1 18 Tf 72 760 Td (https://caifeng.example/a-fictional-attachment) Tj ET"
_PDF_OBJECTS = (
    b"<</Type/Catalog/Pages 2 0 R>>",
    b"<</Type/Pages/Kids[3 0 R]/Count 1>>",
    b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F1 5 0 R>>>>>>",
    b"<</Length %d>>\nstream\n%s\nendstream" % (len(_PDF_TEXT), _PDF_TEXT),
    b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
)


def poster(title: str) -> bytes:
    return fill(_POSTER, title=title).encode()


def one_page_pdf() -> bytes:
    document, offsets = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, content in enumerate(_PDF_OBJECTS, 1):
        offsets += b"%010d 00000 n \n" % len(document)
        document += b"%d 0 obj\n%s\nendobj\n" % (number, content)
    size = len(_PDF_OBJECTS) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, len(document))
    return document + b"xref\n0 %d\n" % size + offsets + trailer
