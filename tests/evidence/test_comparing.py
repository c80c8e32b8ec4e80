from itertools import combinations

import pytest
from PIL import Image, ImageDraw, ImageFont

from runner.evidence.goldens import MaskedImage, compare, renderer_changes
from runner.evidence.screenshots import blank

INKS = [("black", "white"), ("#ccc", "#222"), ("#aaa", "#bbb"), ("#c00", "#0a0")]


def drawn(text, size=14, ink="black", paper="white", font="DejaVuSans.ttf", gamma=1.0):
    coverage = Image.new("L", (70, 30))
    ImageDraw.Draw(coverage).text((4, 4), text, 255, ImageFont.truetype(font, size))
    coverage = coverage.point(lambda level: round(255 * (level / 255) ** gamma))
    image = Image.new("RGB", coverage.size, paper)
    image.paste(ink, mask=coverage)
    return image


def shot(image, *blanks, masks=1, renderer=None):
    blank(image, blanks)
    return MaskedImage(image, blanks, masks, renderer or {})


def fault(expected, actual, tolerance=0):
    return compare(expected, actual).fault(tolerance)


@pytest.mark.parametrize("font", ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSerif.ttf"])
def test_any_changed_digit_or_separator_differs_however_small_or_pale(font):
    for size in (8, 10, 13):
        for ink, paper in INKS:
            shots = {
                each: shot(drawn(f"1{each}5", size, ink, paper, font)) for each in "0123456789.,"
            }
            for one, other in combinations(shots, 2):
                assert fault(shots[one], shots[other]), (one, other, size, ink)


@pytest.mark.parametrize("gamma", [0.8, 1.25])
def test_other_smoothing_of_the_same_text_is_no_difference(gamma):
    for size in (9, 12, 16):
        one, other = drawn("€78.50", size), drawn("€78.50", size, gamma=gamma)
        assert one.tobytes() != other.tobytes()
        assert fault(shot(one), shot(other)) is None


def test_a_change_of_colour_differs():
    assert fault(shot(drawn("78")), shot(drawn("78", ink="#b00")))
    assert fault(shot(drawn("78")), shot(drawn("78", paper="#fafafa")))


def test_tolerance_is_the_share_of_pixels_that_may_differ():
    plain, spotted = Image.new("RGB", (10, 10)), Image.new("RGB", (10, 10))
    spotted.paste("white", (0, 0, 3, 1))
    assert fault(shot(plain), shot(spotted), 0.03) is None
    assert fault(shot(plain), shot(spotted), 0.02) == "3 pixels differ (3%, and 2% may)"


def test_no_tolerance_covers_another_size():
    small, large = shot(Image.new("RGB", (10, 10))), shot(Image.new("RGB", (12, 9)))
    assert fault(small, large, 1) == "it is 12×9 pixels, not 10×10"
    assert compare(small, large).diff().size == (12, 10)


def test_a_mask_that_moved_or_grew_is_blanked_in_both_places_on_both_sides():
    stored = MaskedImage.from_png(shot(drawn("1"), (0, 0, 20, 30)).to_png())
    assert fault(stored, shot(drawn("    222"), (18, 0, 60, 30))) is None


def test_a_mask_that_the_recipe_dropped_hides_nothing():
    assert fault(shot(drawn("1"), (0, 0, 20, 30)), shot(drawn("2"), masks=0))


def test_a_golden_remembers_what_drew_it():
    then = shot(drawn("1"), renderer={"browser": "chromium 150", "fonts": "a"})
    now = shot(drawn("1"), renderer={"browser": "chromium 156", "fonts": "b"})
    assert renderer_changes(MaskedImage.from_png(then.to_png()), now) == [
        "it was chromium 150, and is chromium 156 here",
        "the fonts are not the same",
    ]
    assert renderer_changes(now, now) == []
