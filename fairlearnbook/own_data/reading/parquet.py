"""A parquet file as a table of text, to be cleaned like any other."""

import io
from typing import Any

import numpy as np
import pandas as pd

from .header import unique_names
from .sheets import Budget, shown


def read_text(content: bytes, most_bytes: float, budget: Budget) -> pd.DataFrame:
    import pyarrow
    from pyarrow import parquet

    try:
        about = parquet.read_metadata(io.BytesIO(content))
        budget.spend(about.num_rows * about.num_columns)
        if (
            sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups))
            > most_bytes
        ):
            raise OverflowError
        for field in about.schema.to_arrow_schema():
            if pyarrow.types.is_nested(field.type):
                raise ValueError(
                    f"Column {field.name!r} holds lists or records. Flatten it, or leave it out."
                )
        # As a dictionary, a long text that many rows share is held once.
        columns = parquet.ParquetFile(
            io.BytesIO(content), read_dictionary=about.schema.names
        ).read()
        names = unique_names(dict(enumerate(map(shown, columns.column_names))))
        text = dict(zip(names, map(_as_text, columns.columns), strict=True))
    except (pyarrow.ArrowException, OSError) as error:
        raise ValueError(f"The file is not readable parquet ({error}). Save it again.") from None
    if not columns.num_rows:
        raise ValueError("The file has a header but no rows of data.")
    return pd.DataFrame(text, index=range(1, columns.num_rows + 1), dtype=object)


def _as_text(column: Any) -> np.ndarray:
    coded = column.combine_chunks().dictionary_encode()
    texts = np.array([*map(shown, coded.dictionary.to_pylist()), ""], dtype=object)
    return texts[coded.indices.cast("int64").fill_null(len(texts) - 1).to_numpy()]
