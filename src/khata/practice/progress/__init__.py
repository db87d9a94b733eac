"""A learner's progress: attempts, what they add up to, and the file that carries them between devices.

All of this runs in the browser too. Keeping attempts on a disk is `khata.practice.progress.log`, imported apart.
"""

from khata.practice.progress.attempts import Attempt, Outcome
from khata.practice.progress.exchange import from_dict, from_json, merged, to_dict, to_json
from khata.practice.progress.summary import Progress, Suggestion

__all__ = ["Attempt", "Outcome", "Progress", "Suggestion", "from_dict", "from_json", "merged", "to_dict", "to_json"]
