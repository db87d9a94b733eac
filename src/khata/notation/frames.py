"""Take an answer out of what is drawn around it: a part's letter, a remark, a table's rules or a tall bracket."""

import re

from khata.notation.numerals import respelled, respellings

_AROUND = respellings(
    (r"^\(?(?:[a-hক-ঘ]|i{1,3})[.)] +(?=[-−]?\w)", ""),  # (a) 0.659
    (r"(?i)(answer|ans|উত্তর)\.? ?:-|:-(?= )|(?<=[^\W\d])—", r"\1 - "),  # Ans:- 0.659
    (r",? (?:i\.e\.|অর্থাৎ),? ", " = "),
    (r"(?<=\S) (?:#|— [^\W\d]|:\)|because |since |কারণ ).*|/-$", ""),  # 0.659 # from NumPy
    (r"(?i)(?<=\S),? (?:(?:correct|rounded|up) )?to \w+ (?:[ds]\.? ?[pf]\b|decimal|sig|places).*", ""),  # to 3 s.f.
    (r"(?s)^<tf\.Tensor:.{0,200}?numpy=(.*)>$", r"\1"),
    (r"(?s)^(['‘])(.*)['’]$", r"\2"),
)
_AROUND_ONE = respellings((r"^\(?\d\d?\) +(?=[-−]?\w)", ""))
_AROUND_MANY = respellings(
    (r"(?s)^<(.*)>$|^c\((.*)\)$|^\$?(?:\\mathbb\{R\}|ℝ|R)\^[{(](.*)[})]\$?$", r"(\1\2\3)"),
    (r"(?m)^(?:\| *+[^\W\d].*+\n)?\|[-:| ]++\r?\n", ""),  # a table's head
    (r"(?m)^[|│⎡⎢⎣⎛⎜⎝]|[|│⎤⎥⎦⎞⎟⎠]\r?$", ""),
    (r"\]\[", "] ["),
    (r"(?<=[\])])'$", "ᵀ"),
)
_BULLET = re.compile(r"(?m)^[-*•] ")


def unframed(text: str, many: bool) -> str:
    text = respelled(text.strip(), _AROUND + (_AROUND_MANY if many else _AROUND_ONE))
    if not many:
        return text
    lines = text.count("\n") + 1
    if len(_BULLET.findall(text)) == lines > 1:
        text = _BULLET.sub("", text)
    return re.sub(r"(?<=\d) ?[|&](?= ?[-−]?\d)", "," if lines > 1 else ";", text) if "\\" not in text else text
