import io

from pypdf import PdfReader


def pages(pdf):
    return PdfReader(io.BytesIO(pdf) if isinstance(pdf, bytes) else pdf).pages


def page_texts(pdf):
    return [" ".join(page.extract_text().split()) for page in pages(pdf)]


def text_of(pdf):
    return " ".join(page_texts(pdf))
