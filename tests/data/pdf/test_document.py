"""A PDF's text, its forms, and pages that cannot be read."""

import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter
from pypdf.annotations import FreeText
from pypdf.generic import ArrayObject, DictionaryObject, IndirectObject, NameObject

from runner.base.bundled import bundled
from runner.base.errors import Failed
from runner.data.notes import reading_notes
from runner.data.pdf import document
from runner.data.reading import read_label, read_layout, read_table, read_text
from tests.support.pdfs import draw, put

LETTER = (
    "Total: 11.90\nWe thank you for your order, and ask you to pay this sum within thirty days."
)


def scan(canvas):
    canvas.drawInlineImage(Image.new("L", (40, 60), 200), 0, 0, 595, 842)


def stamped_scan(canvas):
    scan(canvas)
    put(canvas, "Page 2 of 2")


@pytest.mark.parametrize("path", sorted((bundled("recipes") / "data" / "inbox").iterdir()))
def test_text_in_page_order_is_as_it_always_was(path):
    with reading_notes() as notes:
        assert read_text(path) == PdfReader(path).pages[0].extract_text().rstrip("\n")
    assert notes == []


def test_text_keeps_its_stored_order_and_layout_does_not(tmp_path):
    path = draw(tmp_path / "a.pdf", [(450, 650, "37.50"), (300, 650, "4"), (50, 650, "Total")])
    with reading_notes() as notes:
        assert read_text(path).split() == ["37.50", "4", "Total"]
    assert "page 1, stores its text in another order" in notes[0]
    assert read_layout(path).split() == ["Total", "4", "37.50"]


def test_a_figure_that_was_always_joined_to_a_word_still_is(tmp_path):
    path = draw(tmp_path / "a.pdf", [(300, 650, "17"), (50, 650, "Number:")])
    assert read_text(path) == PdfReader(path).pages[0].extract_text().strip() == "17Number:"


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_form_gives_what_was_filled_in(tmp_path, turn):
    def form(canvas):
        captions = ["Claim:", "Reference:", "Country:", "Urgent:", "Secret:", "Note:"]
        put(canvas, [(50, 700 - 20 * row, text) for row, text in enumerate(captions)])
        fields, box = canvas.acroForm, {"x": 130, "width": 100, "height": 16}
        fields.textfield(value="482.15", y=696, **box)
        fields.textfield(value="", y=676, **box)
        fields.choice(value="AT", options=[("Austria", "AT"), ("Italy", "IT")], y=656, **box)
        fields.checkbox(checked=True, x=130, y=636, size=16)
        fields.textfield(value="hunter2", fieldFlags="password", y=616, **box)

    writer = PdfWriter(clone_from=draw(tmp_path / "a.pdf", form))
    writer.add_annotation(0, FreeText(text="Zoë pays", rect=(130, 596, 230, 612)))
    writer.pages[0].rotate(turn)
    writer.write(path := tmp_path / "b.pdf")
    values = [read_label(path, label) for label in ("Claim", "Country", "Urgent", "Note")]
    assert values == ["482.15", "Austria", "[x]", "Zoë pays"]
    with pytest.raises(Failed, match="no value"):
        read_label(path, "Reference")
    assert "482.15" in read_text(path)
    assert "hunter2" not in read_text(path) + read_layout(path)


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-128", "AES-256"])
def test_only_a_real_password_keeps_a_pdf_shut(tmp_path, algorithm):
    for name, password in (("open", ""), ("shut", "secret")):
        writer = PdfWriter(clone_from=draw(tmp_path / "a.pdf", LETTER))
        writer.pages[0].compress_content_streams()
        writer.encrypt(password, "owner", algorithm=algorithm)
        writer.write(tmp_path / f"{name}.pdf")
    assert read_text(tmp_path / "open.pdf").startswith("Total: 11.90")
    with pytest.raises(Failed, match="needs a password"):
        read_text(tmp_path / "shut.pdf")


@pytest.mark.parametrize("read", [read_text, read_layout, read_table])
@pytest.mark.parametrize("page", [scan, stamped_scan])
def test_a_scanned_page_stops_the_step(tmp_path, read, page):
    with pytest.raises(Failed, match=r"page 2, .* may be a scan"):
        read(draw(tmp_path / "a.pdf", LETTER, page))


def test_blank_pages_backgrounds_and_pages_left_out_do_not(tmp_path):
    def on_letterhead(text):
        def page(canvas):
            canvas.drawImage(str(tmp_path / "paper.png"), 0, 0, 595, 842)
            put(canvas, text)

        return page

    Image.new("L", (40, 60), 240).save(tmp_path / "paper.png")
    path = draw(tmp_path / "a.pdf", on_letterhead(LETTER), "", on_letterhead("Yours"), scan)
    assert read_layout(path, pages="1-2, 3").endswith("days.\n\nYours")
    with pytest.raises(Failed, match="has no page 5"):
        read_layout(path, pages="5")


def cut_off(page):
    stream = page["/Contents"].get_object()
    stream._data = stream._data[: len(stream._data) // 2]


def scrambled(page):
    stream = page["/Contents"].get_object()
    stream._data = stream._data[:30] + bytes(10) + stream._data[40:]


def missing(page):
    page[NameObject("/Contents")] = IndirectObject(999, 0, page.pdf)


def font_without_text(page):
    font = {"/Type": "/Font", "/Subtype": "/Type0", "/Encoding": "/Identity-H"}
    fonts = page["/Resources"]["/Font"]
    described = {NameObject(key): NameObject(value) for key, value in font.items()}
    inner = DictionaryObject({NameObject("/Subtype"): NameObject("/CIDFontType2")})
    described[NameObject("/DescendantFonts")] = ArrayObject([inner])
    replaced = DictionaryObject({name: DictionaryObject(described) for name in fonts})
    page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): replaced})


@pytest.mark.parametrize(
    ("harm", "message"),
    [
        (cut_off, "is damaged"),
        (scrambled, "is damaged"),
        (missing, "is damaged"),
        (font_without_text, "has characters for which"),
    ],
)
@pytest.mark.parametrize("compressed", [True, False])
def test_a_damaged_page_stops_the_step(tmp_path, harm, message, compressed):
    writer = PdfWriter(clone_from=draw(tmp_path / "a.pdf", LETTER, LETTER))
    if compressed:
        writer.pages[1].compress_content_streams()
    harm(writer.pages[1])
    writer.write(tmp_path / "b.pdf")
    with pytest.raises(Failed, match=f"page 2, {message}"):
        read_label(tmp_path / "b.pdf", "Total")


def test_what_is_no_pdf_is_refused(tmp_path):
    whole = draw(tmp_path / "a.pdf", LETTER, LETTER).read_bytes()
    for content in (b"<html>Please sign in</html>", whole[: len(whole) // 2]):
        (tmp_path / "a.pdf").write_bytes(content)
        with pytest.raises(Failed, match="not a PDF"):
            read_text(tmp_path / "a.pdf")


def test_the_limits_on_pages_and_time(tmp_path, monkeypatch):
    path = draw(tmp_path / "a.pdf", *["Total: 1"] * 501)
    with pytest.raises(Failed, match="501 pages are more than the 500"):
        read_text(path)
    assert read_label(path, "Total", pages="501") == "1"
    monkeypatch.setattr(document, "MOST_SECONDS", 0)
    with pytest.raises(Failed, match="page 1, was not read within"):
        read_text(path, pages="1")
