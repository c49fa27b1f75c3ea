import io

from pypdf import PdfReader

import probtree


def pages(pdf):
    return PdfReader(io.BytesIO(pdf) if isinstance(pdf, bytes) else pdf).pages


def page_texts(pdf):
    return [" ".join(page.extract_text().split()) for page in pages(pdf)]


def text_of(pdf):
    return " ".join(page_texts(pdf))


def sheet_text(scenario, **options):
    return text_of(probtree.worksheet(probtree.loads(scenario), **options))
