"""What the book derives, written to be read: numpy and scipy only.

Read it in this order: ``subspaces``, ``proposition``, ``theorem``, ``sdr``, ``criteria``,
``constraints``, ``mbasis``. That is the paper. How to judge it on left-out rows is ours, and
follows in ``contrasts``, ``ridge``, ``multipliers``, ``left_out`` and ``fair_ridge``. What would
distract from the proofs is in ``checks`` and ``tolerances``.

Columns span subspaces, ``gram`` is the matrix of the inner product, and angles are in radians,
ascending. The public names are those that ``fairlearnbook`` itself exports.
"""
