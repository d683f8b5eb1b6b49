"""Small real PDFs."""

from io import BytesIO

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject


def pdf(*pages, **metadata):
    """Each page is a list of lines: text, or (font size, text)."""
    writer = PdfWriter()
    font = _names(
        Type="/Font", Subtype="/Type1", BaseFont="/Helvetica", Encoding="/WinAnsiEncoding"
    )
    for lines in pages:
        page = writer.add_blank_page(595, 842)
        page[NameObject("/Resources")] = _names(Font=_names(F=font))
        sized = [(10, line) if isinstance(line, str) else line for line in lines]
        content = DecodedStreamObject()
        content.set_data(
            "".join(
                f"BT /F {size} Tf 50 {800 - 24 * row} Td <{text.encode('cp1252').hex()}> Tj ET\n"
                for row, (size, text) in enumerate(sized)
            ).encode()
        )
        page.replace_contents(content)
    writer.add_metadata({f"/{key}": value for key, value in metadata.items()})
    writer.write(file := BytesIO())
    return file.getvalue()


def _names(**values):
    return DictionaryObject(
        {NameObject(f"/{k}"): NameObject(v) if isinstance(v, str) else v for k, v in values.items()}
    )
