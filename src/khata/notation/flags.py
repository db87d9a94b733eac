"""Read a yes or a no, in either language."""

from khata.locale import quoted
from khata.notation.errors import NotationError, bounded, say
from khata.notation.tokens import NAME, NUMBER, tokenize

_WORDS = {
    **dict.fromkeys(("yes", "yeah", "yep", "true", "true_", "হ্যাঁ", "হ্যা", "হাঁ", "জি", "জ্বি", "সত্য"), True),
    **dict.fromkeys(("no", "nope", "false", "false_", "না", "নাহ", "মিথ্যা"), False),
}
_ONLY_ALONE = {
    **dict.fromkeys(("y", "t", "1", "on", "✓"), True),
    **dict.fromkeys(("n", "f", "0", "off", "✗"), False),
}
# What may stand beside it. Punctuation and either end of the text count as "".
_BEFORE = frozenset({"", "so", "thus", "hence", "therefore", "is", "তাই", "অতএব", "সুতরাং"})
_AFTER = frozenset({"", "because", "since", "as", "it", "it's", "they", "কারণ"})


def read_flag(text: str) -> bool:
    """A reason may stand on either side: `yes, since 18 > 16`, `18 > 16, so yes`. The no of `no idea` is none."""
    tokens = tokenize(bounded(text).strip()[:200].rstrip(".।"))
    words = [token.text.lower() for token in tokens]
    alone = " ".join(words[2:] if words[1:2] in (["="], [":"]) else words)
    if alone in _ONLY_ALONE:
        return _ONLY_ALONE[alone]
    words = ["", *(word if token.kind in (NAME, NUMBER) else "" for word, token in zip(words, tokens, strict=True)), ""]
    said = {
        _WORDS[word]
        for before, word, after in zip(words, words[1:], words[2:], strict=False)
        if word in _WORDS and before in _BEFORE and after in _AFTER
    }
    if len(said) != 1:
        raise NotationError(say("not-flag", text=quoted(text.strip())))
    return said.pop()
