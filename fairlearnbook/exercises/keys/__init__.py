"""The right answer and the usual mistakes for each exercise.

Learners' notebooks call these by name, so a name is never removed or given a new meaning.
A homework sheet states the tolerance of a numbered exercise, so that tolerance is never reduced.
"""

from . import geometry, left_out, method, payoff, practice, several, toolbox

_TOPICS = (geometry, method, payoff, several, practice, left_out, toolbox)
KEYS = {name: key for topic in _TOPICS for name, key in topic.KEYS.items()}
