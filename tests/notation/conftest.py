import pytest

PIECES = r"""0 1 2 10 0.5 1e300 1,024 ৩ x e pi w B M GiB % + - * / ^ ² @ ( ) [ ] { } | ‖ , ; = ≈ : . ' \frac{ \\ $ **
    ᵀ √ ln max round softmax tensor ½ // or is dtype"""


@pytest.fixture
def scribbles():
    """Short runs of the signs and words that the parser knows, in no order."""
    pieces = [*PIECES.split(), " ", " ", " ", "\n"]
    return lambda draw, count: ("".join(draw.choices(pieces, k=draw.randint(1, 9))) for _ in range(count))
