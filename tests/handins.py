"""Small files of the kinds that examinees hand in. Each names its author where such files do."""

import io
import wave
import zipfile

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

AUTHOR = "Tanaka"
OFFICE = "http://schemas.openxmlformats.org"


def upload(name, content):
    content = content.encode() if isinstance(content, str) else content
    return SimpleUploadedFile(name, content, "text/html")


def pdf(*pages, size=(595, 842)):
    """A PDF with a line of text on each page."""
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
        f"<< /Author ({AUTHOR}) /Title ({AUTHOR}) >>",
    ]
    for index, words in enumerate(pages):
        stream = f"BT /F 18 Tf 72 {size[1] - 90} Td ({words}) Tj ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {size[0]} {size[1]}] "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {6 + 2 * index} 0 R >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 4 0 R >>\n"
    return f"{body}{table}{trailer}startxref\n{len(body)}\n%%EOF\n".encode()


def saved(image, kind, **options):
    output = io.BytesIO()
    image.save(output, kind, **options)
    return output.getvalue()


def photo():
    """40 by 20 as stored, with a red left half. Upright, it is 20 by 40 with a red top."""
    image = Image.new("RGB", (40, 20), "white")
    image.paste("red", (0, 0, 20, 20))
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, AUTHOR
    return saved(image, "JPEG", exif=exif, comment=AUTHOR)


def sound(seconds=1):
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 1, 8000, 0, "NONE", ""))
        file.writeframes(bytes(range(100, 150)) * 160 * seconds)
    return output.getvalue()


def zipped(files, encoding=None):
    """With an encoding, names are written in it and not marked, as Windows and macOS do."""

    class Unmarked(zipfile.ZipInfo):
        def _encodeFilenameFlags(self):
            return self.filename.encode(encoding), self.flag_bits

    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for path, content in files.items():
            member = (Unmarked if encoding else zipfile.ZipInfo)(path)
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return output.getvalue()


def docx(words, more=""):
    """A paragraph, a tracked insertion and a photograph, then any `more` XML."""
    spaces = (
        f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" '
        f'xmlns:m="{OFFICE}/officeDocument/2006/math" '
        f'xmlns:r="{OFFICE}/officeDocument/2006/relationships" '
        f'xmlns:a="{OFFICE}/drawingml/2006/main" '
        f'xmlns:wp="{OFFICE}/drawingml/2006/wordprocessingDrawing" '
        f'xmlns:pic="{OFFICE}/drawingml/2006/picture"'
    )
    picture = (
        f'<w:drawing><wp:inline><wp:docPr id="1" name="p" descr="C:\\Users\\{AUTHOR}\\a.jpg"/>'
        '<a:graphic><a:graphicData><pic:pic><pic:blipFill><a:blip r:embed="r1"/></pic:blipFill>'
        "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing>"
    )
    body = (
        f'<w:p><w:r><w:t>{words}</w:t></w:r><w:ins w:author="{AUTHOR}"><w:r><w:t>!</w:t></w:r>'
        f"</w:ins></w:p><w:p><w:r>{picture}</w:r>{more}</w:p>"
    )
    links = (
        f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="r1" '
        f'Type="{OFFICE}/officeDocument/2006/relationships/image" Target="media/a.jpg"/>'
        "</Relationships>"
    )
    return zipped(
        {
            "word/document.xml": f"<w:document {spaces}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": links,
            "word/media/a.jpg": photo(),
            "docProps/core.xml": f'<?xml version="1.0"?><core><creator>{AUTHOR}</creator></core>',
        }
    )
