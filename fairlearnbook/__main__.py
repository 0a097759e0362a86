"""``python -m fairlearnbook`` is the ``fairlearnbook`` command."""

from ._cli.commands import main

raise SystemExit(main())
