"""Every sentence khata says, in Bangla and English, and how each language writes a number."""

from khata.locale.errors import InputError, did_you_mean, quoted
from khata.locale.units import Unit
from khata.locale.words import LANGUAGES, Message, Words, language

__all__ = ["LANGUAGES", "InputError", "Message", "Unit", "Words", "did_you_mean", "language", "quoted"]
