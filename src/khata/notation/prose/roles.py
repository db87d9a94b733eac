"""What a word is where it stands: a sign (times), a name, a unit, the noun of a number (28 layers), or prose."""

import re
from collections.abc import Container
from enum import Enum, auto

from khata.notation import vocabulary as words
from khata.notation.functions import function_named
from khata.notation.measures import is_measure
from khata.notation.phrasing import OPERAND_ENDS
from khata.notation.prose.sides import EQUALITIES, Link, Side
from khata.notation.prose.tidying import ASIDE, OPERATORS, RELATIONS, UNKNOWN
from khata.notation.tokens import CLOSERS, END, NAME, NUMBER, OPENERS, UNIT, Token
from khata.notation.vocabulary import is_symbol, name_key, word_key

MOST_NOUNS = 5  # words that may stand between a number and the next sign
LONGEST_PLAIN = 9  # tokens of a number with its units

VALUE_STARTS = frozenset({NUMBER, "√", "Σ", "Π", *OPENERS})
_FOLLOW_NAME = OPERATORS | RELATIONS | CLOSERS | {"ᵀ", "|", "‖", UNKNOWN}
_BRACKETLESS = ("ln", "log", "exp", "sqrt", "tanh", "sin", "cos")
_INITIALS = {NAME: "a", NUMBER: "1"}
_UNPACKING = re.compile(r"(a(?:,a)+)=(-?1(?:,-?1)+)")
_NEW_THOUGHT = words.OPENERS | words.SAYS


class Role(Enum):
    SIGN = auto()
    POWER = auto()  # squared
    NUMBER = auto()  # three
    NAME = auto()  # of a value or a function
    UNIT = auto()
    TIMES = auto()  # the x of 320x
    NOUN = auto()
    LABEL = auto()  # between a sign and its number
    NEXT_NAME = auto()  # it opens another claim
    IDLE = auto()
    PROSE = auto()


class Cursor:
    """A place in a line's tokens, with the side being gathered there. `peek(0)` is the token just taken."""

    def __init__(self, tokens: list[Token], known: Container[str], link: Link) -> None:
        self.tokens = tokens + [Token(END, "", 0, 0, 1)] * (MOST_NOUNS + 4)
        self.known, self.side = known, Side(link, 0)
        self.at, self.depth = -1, 0

    def peek(self, ahead: int = 1) -> Token:
        return self.tokens[self.at + ahead]

    def has_operand(self) -> bool:
        maths = self.side.tokens
        return bool(maths) and (maths[-1].kind in OPERAND_ENDS or (maths[-1].kind in "|‖" and len(maths) > 2))

    def has_plain_value(self) -> bool:
        maths = self.side.tokens
        kinds = {part.kind for part in maths[1:LONGEST_PLAIN]}
        if maths[-1].kind in CLOSERS:
            return "," in kinds or OPERATORS.isdisjoint(kinds)
        return len(maths) < LONGEST_PLAIN and OPERATORS.isdisjoint(kinds)

    def is_known(self, token: Token) -> bool:
        return token.kind == NAME and name_key(token.text) in self.known

    def is_algebra(self, token: Token) -> bool:
        return token.kind == NAME and (is_symbol(token.text) or self.is_known(token))

    def starts_value(self, ahead: int = 1) -> bool:
        token, following = self.peek(ahead), self.peek(ahead + 1)
        if token.kind == "-":
            return not following.gap and following.kind in (NUMBER, "(")
        return token.kind in VALUE_STARTS or (token.kind == NAME and self.is_applied(ahead))

    def is_applied(self, ahead: int = 0) -> bool:
        """Whether a name is a function at work: `mean(x)` and `ln 2` are, `mean = 2` and `sum 3 + 4` are not."""
        token, following = self.peek(ahead), self.peek(ahead + 1)
        if following.kind == "(" and not following.gap:
            return True
        if following.gap > 1 or not function_named(token.text):
            return False
        takes_symbol = following.kind == NAME and is_symbol(following.text)
        if word_key(token.text).startswith(_BRACKETLESS):
            return takes_symbol or following.kind in VALUE_STARTS
        if takes_symbol:
            return bool(self.side.tokens or self.side.link)
        return following.kind in ("(", "[") and not self.is_known(token)

    def opens_remark(self, ahead: int = 1) -> bool:
        """Whether words follow that make the minus before them a dash."""
        first, second = self.peek(ahead), self.peek(ahead + 1)
        if first.kind != NAME or not first.gap or self.is_algebra(first):
            return False
        return word_key(first.text) in _NEW_THOUGHT or (second.kind == NAME and second.text != "x")

    # A word where a sign could come

    def role_after_operand(self) -> Role:
        token, last = self.peek(0), self.side.tokens[-1]
        key, measures = word_key(token.text), is_measure(token.text)
        if self.sign():
            return Role.SIGN
        if token.gap > 1 + (measures and len(key) > 1) and not self.depth:
            return Role.NEXT_NAME
        if key in words.POWERS:
            return Role.POWER
        if key == "x" and not token.gap and self.peek().kind not in OPERATORS and not self.is_known(token):
            return Role.TIMES
        if self.is_applied() and not (token.gap and measures):
            return Role.NAME
        if self._names_next_claim(measures):
            return Role.NEXT_NAME
        if measures and last.kind not in (NAME, UNIT) and not self._is_letter_factor():
            return Role.UNIT
        return Role.NAME if self._is_factor() else Role.NOUN

    def sign(self) -> str | None:
        """The sign that the word stands for, if an operand follows it."""
        token, following = self.peek(0), self.peek()
        key = word_key(token.text)
        if key == "x":
            return "×" if self._is_times_sign() else None
        if key in words.SIGNS_WITH_BY:
            return words.SIGNS_WITH_BY[key] if following.text == "by" else None
        if key == "of":  # 10% of 500
            is_share = self.side.tokens[-1].text == "%" and self.starts_value()
            return "×" if is_share else None
        if key == "এর":  # ৫০০-এর ১০%
            return "×" if following.kind == NUMBER and self.peek(2).kind == "%" else None
        if key not in words.SIGNS:
            return None
        has_operand = self.starts_value() or self.is_known(following) or word_key(following.text) in words.NUMBERS
        return words.SIGNS[key] if has_operand else None

    def _is_times_sign(self) -> bool:
        token, following = self.peek(0), self.peek()
        if following.kind == "-":
            return self.starts_value() and (token.gap > 0 or not self.is_known(token))
        if self.starts_value():
            return token.gap < 2 or following.gap > 0
        is_named = following.kind == NAME and following.text != "x" and word_key(following.text) not in _NEW_THOUGHT
        return is_named and token.gap == 1 and following.gap > 0

    def _names_next_claim(self, measures: bool) -> bool:
        """In `k = 3 s = 2`, s is neither a unit nor a factor."""
        token, equals, value, unit = (self.peek(ahead) for ahead in range(4))
        if equals.kind != "=" or self.depth or not token.gap or not self.side.link or self.side.tokens[-1].kind == NAME:
            return False
        if not measures:
            return self.has_plain_value() or is_symbol(token.text)
        is_letter = len(token.text) == 1
        is_bare = value.kind == NUMBER and not is_measure(unit.text) and unit.kind not in OPERATORS
        is_followed = is_letter and self.peek(4).kind == "="
        return self.has_plain_value() and (is_bare or is_followed) and (is_letter or not equals.gap)

    def _is_letter_factor(self) -> bool:
        """In 12d² and 4h, the letter is algebra and not days or hours."""
        token = self.peek(0)
        if len(token.text) > 1:
            return False
        return self.peek().kind in ("^", "ᵀ") or (token.text in "dhb" and (not token.gap or self.is_known(token)))

    def _is_factor(self) -> bool:
        token = self.peek(0)
        if not token.gap:
            return token.text.isascii() or is_symbol(token.text)
        if not is_symbol(token.text) or self.side.tokens[-1].kind == UNIT:
            return False
        is_article = token.text in ("a", "I")
        return self.peek().kind != NAME or (not is_article and (self.is_known(token) or self.is_applied(1)))

    def nouns(self) -> list[Token]:
        """The words from here that say what a number counts, if the expression goes on after them."""
        length = self._run_of_words()
        run, after = self.tokens[self.at : self.at + length], self.peek(length)
        first = word_key(run[0].text) if run else "and"
        if first == "and" or (first == "for" and after.kind not in ("×", "*", NAME)):
            return []
        if after.kind in RELATIONS and len(run) > 1 and run[-1].kind == NAME and is_symbol(run[-1].text):
            return []
        if after.kind in RELATIONS:  # `= 5 total = …` opens a claim, but `4 × 12 blocks = 48` does not
            goes_on = not (self.has_plain_value() and self.side.link) or self.side.tokens[-1].kind == UNIT
            return run if goes_on or first == "per" else []
        if after.kind == "-":
            is_negative = after.gap and not self.peek(length + 1).gap
            return [] if is_negative or self.opens_remark(length + 1) else run
        within = self.depth and (after.kind == "," or after.kind in CLOSERS)
        return run if within or after.kind == NAME or after.kind in OPERATORS - {"^"} else []

    def _run_of_words(self) -> int:
        """How many words stand before the next sign, or 0 if they turn into a sentence."""
        for ahead in range(MOST_NOUNS + 1):
            token = self.peek(ahead)
            key = word_key(token.text)
            is_sign = key in words.SIGNS_WITH_BY or (key in words.SIGN_WORDS and self.starts_value(ahead + 1))
            if token.kind == "/" and not token.gap and self.peek(ahead + 1).kind == NAME:
                if self.is_known(self.peek(ahead + 1)):
                    return ahead
            elif token.kind not in (NAME, ASIDE) or (ahead and is_sign):
                return ahead
            elif (key in _NEW_THOUGHT and key not in ("for", "and")) or token.gap > 1 or self.is_applied(ahead):
                break
        return 0

    # A word where an operand could come

    def role_for_operand(self) -> Role:
        token, following, maths = self.peek(0), self.peek(), self.side.tokens
        key = word_key(token.text)
        if key in words.ROUGHLY:
            return Role.IDLE if maths else Role.PROSE
        if not maths and key in _NEW_THOUGHT and following.kind != "=" and not is_symbol(token.text):
            return Role.PROSE
        if following.kind == NUMBER and self._is_leading_sign(key):
            return Role.SIGN
        if key in words.NUMBERS and (maths or word_key(following.text) in words.SIGNS):
            return Role.NUMBER
        if self.is_applied() or self._leads_on():
            return Role.NAME
        if maths:
            return Role.LABEL if self._labels_number() else Role.NAME
        return Role.NAME if self.depth or self._stands_alone() else Role.PROSE

    def _is_leading_sign(self, key: str) -> bool:
        side = self.side
        if key == "x":
            return not side.tokens and not side.before and self.peek().gap == 1
        is_said = bool(side.before) and side.before[-1] in words.SAYS
        return key in ("minus", "negative") and bool(side.tokens or side.link or is_said)

    def _follows_equals(self) -> bool:
        return self.side.link in EQUALITIES and not self.side.before

    def _leads_on(self) -> bool:
        """Whether mathematics goes on straight after the word."""
        token, following = self.peek(0), self.peek()
        if following.kind == "-":
            return self._is_subtracted_from()
        if len(token.text) == 1 and token.text not in "aAI" and following.gap == 1 and self._is_function(1):
            return is_symbol(token.text)  # n ln 2
        if following.kind in _FOLLOW_NAME or (following.kind == "[" and not following.gap):
            return True
        if following.kind == "(":
            return following.gap == 1 and self.is_known(token) and (bool(self.side.tokens) or self._follows_equals())
        if following.text not in ("x", "times") or not following.gap:
            return False
        return (self.starts_value(2) or self.peek(2).kind == NAME) and (
            self.is_algebra(token) or self._follows_equals()
        )

    def _is_function(self, ahead: int) -> bool:
        return self.peek(ahead).kind == NAME and bool(function_named(self.peek(ahead).text)) and self.is_applied(ahead)

    def _is_subtracted_from(self) -> bool:
        """The minus after a word may also be a dash, or the sign of what follows."""
        token, minus, after = self.peek(0), self.peek(), self.peek(2)
        if self.side.tokens or not minus.gap or (after.kind == "=" and not after.gap):
            return True
        is_value = self.is_known(token) or bool(self.side.link) or after.kind == NAME or len(token.text) < 3
        return minus.gap == 1 and after.gap > 0 and is_value

    def _labels_number(self) -> bool:
        """`72 + pointwise 8 × 16`: a word or two between a sign and its number."""
        token, following = self.peek(0), self.peek()
        if self.side.tokens[-1].kind not in OPERATORS | {"(", ","}:
            return False
        is_second_word = following.kind == NAME and word_key(following.text) not in words.SIGN_WORDS
        return following.kind == NUMBER or (
            is_second_word and self.peek(2).kind == NUMBER and not is_symbol(token.text)
        )

    def _stands_alone(self) -> bool:
        """Whether the word is a whole side: the y of `x = y`, or a name in `lr, mu = …` or `lr  # 0.1`."""
        token, following = self.peek(0), self.peek()
        if self._follows_equals():
            return is_symbol(token.text) or following.kind not in (NAME, NUMBER)
        if self.side.before:
            return False
        if following.kind == ",":
            is_name = is_symbol(token.text) or (token.text.islower() and self._unpacks())
            return is_name and self.peek(2).kind == NAME and self.peek(3).kind in (",", "=")
        return following.kind == "#" and self.is_known(token)

    def _unpacks(self) -> bool:
        """Whether as many numbers follow as there are names: `warmup, total = 100, 1000`."""
        ahead = "".join([_INITIALS.get(token.kind, token.kind) for token in self.tokens[self.at : self.at + 24]])
        found = _UNPACKING.match(ahead)
        return found is not None and found[1].count(",") == found[2].count(",")
