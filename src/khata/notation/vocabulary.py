"""The few words that mean something to the reader of a working. Any other word is a name, a noun or prose."""

import unicodedata
from functools import lru_cache


def _words(text: str) -> frozenset[str]:
    return frozenset(unicodedata.normalize("NFC", text).split())


def _meanings(**groups: str) -> dict[str, str]:
    signs = {"add": "+", "subtract": "-", "multiply": "×", "divide": "/"}
    return {word: signs.get(meaning, meaning) for meaning, text in groups.items() for word in _words(text)}


SAYS = _words(
    """is are was equals equal gives give giving gave makes making yields yielding becomes get gets got getting leaves
    leaving comes come works totals totalling totaling be that's it's thats i.e evaluates returns prints results rounds
    simplifies হয় হবে হলো হল হচ্ছে পাই পাওয়া দাঁড়ায় দাঁড়াল সমান আসে থাকে থাকল পেলাম মানে অর্থাৎ"""
)
PLAINLY_SAYS = _words("is equals equal comes works be that's হয় সমান হলো হল")
LEADS_TO_RESULT = SAYS | _words("করলে দিলে নিলে")
ROUGHLY = _words("about approx approximately roughly around nearly almost circa প্রায় আনুমানিক মোটামুটি")
# These may stand between an expression and its value without changing the claim.
FILLERS = _words(
    """which that this it to out at in up i we you me us a an the should would will must then so and just exactly only
    now or i.e ie total of result value answer output expected all also back down
    করলে করে মোট ফল উত্তর মান যা যেটা সেটা এটা বা যায় তো"""
)
# These open a new thought, so they are never a number's noun.
OPENERS = _words(
    """so then and but thus hence therefore where with since because while when if whereas now next finally also let
    given for using i we which that or here set take use get assume suppose const var float double at answer ans
    তাহলে তাই অতএব সুতরাং এবং আর ও কিন্তু যেখানে এখন এবার তারপর ধরি যদি কারণ এখানে বা অথবা আবার"""
)
# After a number, these mean that the number is only part of what is said: 10% of the rows, 3 more than before.
QUALIFIERS = _words(
    """of than more less fewer larger smaller bigger higher lower faster slower short over above below under off away
    times half remainder rem r mod modulo factorial choose plus minus extra spare too
    বেশি কম গুণ ভাগশেষ ভাগ এর"""
)
# Before an expression, these do something to it that the reader does not follow: half of 8 × 2.
MODIFIERS = _words(
    """half twice double triple third quarter root square cube log logarithm ln exp exponential mean average sigmoid
    relu tanh softmax floor ceiling inverse reciprocal negative absolute abs norm derivative gradient sin
    cos mod modulo minus plus times over অর্ধেক দ্বিগুণ বর্গ বর্গমূল"""
)
PREFIXES = _words("half twice minus negative plus times over mod root log")  # these do so even without an “of”
DENIALS = _words("? not no false if whether wrong incorrect isn't unless until instead ✗ ❌ না নয় কি যদি ভুল নাকি")
CONCLUSIONS = _words("answer ans final finally therefore ∴ result উত্তর অতএব সুতরাং")
TOTALS = _words("total sum overall altogether মোট সর্বমোট যোগফল")
SCORES = _words("bleu chrf rouge score accuracy percent percentage f1 f2 precision recall শতকরা")
CEILINGS = _words("ceil ceiling up least need needs needed require requires required লাগবে দরকার")
NUMBERED = _words("layer step block stage iteration iter epoch head conv gate row sample example part case ধাপ স্তর")
ABBREVIATED = _words("approx i.e e.g vs")
EARLIER = _words("them their these those all together এদের এগুলো সবগুলো সব")
REFERS_BACK = EARLIER | _words("by of it that this adding subtracting এর দিয়ে যোগ বাদ")
TURNS_SIGN = _words("flip negate negating negative sign চিহ্ন")

ANDS = _words("and ও এবং আর")
ORS = _words("or বা অথবা")
NEGATIVES = _words("minus negative neg ঋণাত্মক মাইনাস")

SIGNS = _meanings(add="plus যোগ", subtract="minus বিয়োগ", multiply="times গুণ", divide="over ভাগ") | {"mod": "%"}
SIGNS_WITH_BY = _meanings(multiply="multiplied", divide="divided")
SIGN_WORDS = frozenset({"x", *SIGNS})
NUMBERS = {
    word: str(n)
    for n, word in enumerate(["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"])
}
POWERS = {"squared": "2", "cubed": "3"}
VERBS = _meanings(
    add="add adding added sum summing summed plus যোগ যোগফল",
    subtract="subtract subtracting subtracted minus difference বিয়োগ বাদ বিয়োগফল",
    multiply="multiply multiplying multiplied product times গুণ গুণফল",
    divide="divide dividing divided ভাগ ভাগফল",
    mean="mean average averaging গড়",
    sqrt="root বর্গমূল",
    square="squaring বর্গ",
    half="half halving halve অর্ধেক",
    double="doubling double twice দ্বিগুণ",
)

_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉ₜᵢⱼₖₙₐₑₓₕₗₘₚₛₒ", "0123456789tijknaexhlmpso", "_\u200c\u200d")


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """One spelling of a name, so that p_1, p₁ and p1 are the same."""
    return unicodedata.normalize("NFC", name).translate(_SUBSCRIPTS)


@lru_cache(maxsize=4096)
def word_key(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower()


@lru_cache(maxsize=4096)
def is_symbol(name: str) -> bool:
    """Whether a name looks like algebra (w, lr, x_1, dL/dw, σ) and not like a word."""
    if "\u0980" <= name[0] <= "\u09ff" or "-" in name or name in ("i.e", "e.g"):
        return False
    letters = sum(letter.isalpha() for letter in name)
    return (
        letters == 1 or not name.isalpha() or not name.isascii() or (letters == 2 and name.lower() not in _SHORT_WORDS)
    )


_SHORT_WORDS = _words("an as at be by do go if in is it me my no of on or so to up us we kv ok")
