"""Learning by doing: fresh questions, sets of them, the book, and a record of how it is going."""

from khata.practice.choosing import chosen_calculations, chosen_questions
from khata.practice.questions import Question, posed
from khata.practice.setting import level_named, question

__all__ = ["Question", "chosen_calculations", "chosen_questions", "level_named", "posed", "question"]
