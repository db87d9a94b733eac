import random

import pytest

from khata.locale import InputError, Unit
from khata.notation import NotationError, read_array, read_assignments, read_flag, read_number, read_tokens


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.5B", 1_500_000_000), ("১০ লাখ", 10**6), ("25ms", 0.025), ("24GiB", 24 * 2**30), ("40 TFLOP/s", 40 * 10**12),
        ("3e-4", 0.0003), ("3×10⁻⁴", 0.0003), ("1/4", 0.25), ("90%", 0.9), ("sqrt(4)", 2), ("4*768", 3072),
        ("1e12", 10**12), ("1,024", 1024), ("0,5", 0.5), ("12,44,39,808", 124439808), ("2^30 bytes", 2**30),
        ("−2", -2), ("0.1*30", 3), ("1.2 million tokens", 1_200_000), ("120 req/min", 2), ("\ufeff 7\u200e ", 7),
        (r"$\frac{3}{4}$", 0.75), ("1.234,5", 1234.5), ("2 x 3", 6), ("½", 0.5),
    ],
)  # fmt: skip
def test_numbers(text, value):
    assert read_number(text) == value
    assert type(read_number(text)) is type(value)


def test_the_expected_unit_settles_a_letter():
    assert (read_number("6B"), read_number("6B", Unit.BYTES)) == (6 * 10**9, 6)
    assert (read_number("5m"), read_number("5m", Unit.SECONDS)) == (5 * 10**6, 300)
    with pytest.raises(NotationError, match="GB"):
        read_number("6 GB", Unit.SECONDS)


@pytest.mark.parametrize(
    "text", ["", "abc", "1,2,3", "1/0", "(3", "1e999", "9^9^9^9", "24GiBB", "nan", "ln 0", "(" * 500, "1" * 500]
)
def test_what_is_no_number_is_refused_in_both_languages(text, lang):
    with pytest.raises(NotationError) as refusal:
        read_number(text)
    assert "{" not in refusal.value.text(lang)


def test_an_error_has_its_column():
    with pytest.raises(NotationError) as refusal:
        read_number("2 + * 3")
    assert refusal.value.column == 5


@pytest.mark.parametrize(
    "text",
    [
        "1 -2; 3 4", "(1, -2; 3, 4)", "[[1,-2],[3,4]]", "1,-2\r\n3,4\r\n", "1\t-2\n\n3\t4", "[[ 1. -2.]\n [ 3.  4.]]",
        "tensor([[1., -2.], [3., 4.]], grad_fn=<Add>)", r"\begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix}",
        "১ −২; ৩ ৪", "(1,-2),(3,4)", "np.array([[1, -2], [3, 4]])",
    ],
)  # fmt: skip
def test_one_matrix_in_many_spellings(text):
    assert read_array(text) == [[1, -2], [3, 4]]


def test_lists():
    assert read_array("784,256,128") == [784, 256, 128]
    assert read_array("1,024, 2,048") == [1024, 2048]
    assert read_array("32x4x5", shape=True) == [32, 4, 5]
    assert read_array("1 2; 3") == [[1, 2], [3]]
    assert read_array("1 2; 3 4 | 5 6") == [[[1, 2], [3, 4]], [[5, 6]]]
    assert (read_array("1; 2"), read_array("1; 2", rows=True)) == ([1, 2], [[1], [2]])
    assert (read_array("5"), read_array("[5]"), read_array("[[5]]")) == (5, [5], [[5]])


@pytest.mark.parametrize("text", ["0,5 0,25", "[[[[1]]]]", "1,,2"])
def test_a_list_that_is_unclear_is_refused(text):
    with pytest.raises(NotationError):
        read_array(text)


def test_flags():
    assert [read_flag(text) for text in ("Yes", "হ্যাঁ", "1", "no, 14 < 16", "না।", "OFF")] == [True] * 3 + [False] * 3
    with pytest.raises(NotationError):
        read_flag("no idea")


def test_assignments():
    assert read_assignments("w=2, M=[[1,2],[3,4]]; v = 1 2") == {"w": "2", "M": "[[1,2],[3,4]]", "v": "1 2"}
    assert read_assignments('{"w": 2, "x": [1, 2]}') == {"w": "2", "x": "[1, 2]"}
    for text in ("w=1 w=2", "w= x=1", "2"):
        with pytest.raises(NotationError):
            read_assignments(text)


def test_tokens():
    assert read_tokens("car k") == read_tokens('["car","k"]') == read_tokens("(“car”, “k”)") == ["car", "k"]
    assert read_tokens("(a, r), (b, ar)") == read_tokens("a+r → ar, b+ar → bar") == [["a", "r"], ["b", "ar"]]
    assert read_tokens("bar: bar; bark: bar k") == {"bar": ["bar"], "bark": ["bar", "k"]}


@pytest.mark.parametrize("read", [read_number, read_array, read_flag, read_assignments, read_tokens])
def test_nothing_typed_raises_anything_but_bad_input(read, scribbles):
    for text in scribbles(random.Random(0), 1500):
        try:
            assert read(text) is not None
        except InputError as error:
            assert error.text("bn")


@pytest.mark.parametrize(
    ("text", "value"),
    [("0·659", 0.659), ("-1½", -1.5), ("-1 1/2", -1.5), ("1'024", 1024), ("১ কোটি ২০ লাখ", 12 * 10**6),
     ("1h 5m", 3900), ("1 h and 5 m", 3900), ("5m 30s", 330), ("1h 5m 30s", 3930), ("1h 5m + 2 s", 3902),
     ("5m", 5 * 10**6), ("5m / 2 s", 2_500_000), ("2 s * 5m", 10**7)],
)  # fmt: skip
def test_inputs_may_be_spelled_as_answers_are(text, value):
    assert read_number(text) == value


def test_a_raised_dot_between_whole_numbers_is_queried():
    with pytest.raises(NotationError, match=r"1\.5 or 1×5"):
        read_number("1·5")
    assert (read_number("3·10⁻⁴"), read_number("2·3·4"), read_number("2 · 3")) == (0.0003, 24, 6)


def test_a_transposed_matrix_is_turned_over():
    assert read_array("[1 3; -2 4]^T") == read_array("[[1, 3], [-2, 4]].T") == [[1, -2], [3, 4]]


def test_every_float_reads_back_exactly():
    draw = random.Random(0)
    floats = [draw.uniform(-1, 1) * 10.0 ** draw.randint(-290, 290) for _ in range(500)]
    floats += [0.1 + 0.2, 1 - 2**-53, 1 + 2**-52, -3 - 2**-51]
    assert [float(read_number(repr(number))) for number in floats] == floats
    assert list(map(float, read_array(repr(floats)))) == floats


def test_a_circled_digit_is_no_exponent():
    with pytest.raises(NotationError):
        read_number("3 × 10^-①")
