"""The tool for a reader's own table: ``reading`` a file, its ``analysis``, and the ``form``."""
