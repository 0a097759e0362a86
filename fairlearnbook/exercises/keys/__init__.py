"""The right answer and the usual mistakes for each exercise.

Learners' notebooks call these by name, so a name is never removed or given a new meaning.
"""

from . import geometry, left_out, method, payoff, practice, toolbox

KEYS = geometry.KEYS | method.KEYS | practice.KEYS | payoff.KEYS | left_out.KEYS | toolbox.KEYS
