"""What the book derives, written to be read.

The two results are ``proposition`` and ``theorem``. They stand on ``subspaces``, and on numpy.

The paper's method follows in ``sdr``, ``criteria``, ``constraints`` and ``mbasis``, and its model
in ``gaussian_process`` and ``laplace``. Imposing the constraint on leave-one-out predictions is
this book's addition: ``contrasts``, ``ridge``, ``active_constraints``, ``multipliers``,
``left_out`` and ``fair_ridge``. What would distract from the proofs is in ``checks``,
``tolerances``, ``rounding_errors`` and ``messages``.

Columns span subspaces, ``gram`` is the matrix of the inner product, and angles are in radians,
ascending. The public names are those that ``fairlearnbook`` itself exports.
"""
