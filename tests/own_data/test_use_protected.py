"""``use_protected`` makes the protected columns features, and the report says what that changes."""

import pytest
from support import staff

import fairlearnbook as fb

TABLE = staff()


def test_the_protected_column_is_needed_to_predict_only_if_it_is_used():
    question = {"target": "hired", "protected": "sex", "n_splits": 1}
    hidden = fb.analyse_table(TABLE, **question)
    used = fb.analyse_table(TABLE, use_protected=True, **question)
    swapped = TABLE.assign(sex=TABLE["sex"].map({"f": "m", "m": "f"}))
    assert hidden.predict(swapped).equals(hidden.predict(TABLE.drop(columns="sex")))
    assert (used.predict(swapped)["score"] != used.predict(TABLE)["score"]).all()
    with pytest.raises(ValueError, match=r"lack the column\(s\) \['sex'\]"):
        used.predict(TABLE.drop(columns="sex"))
