"""The results of ``core``, computed fast. docs/code.md explains each route."""
