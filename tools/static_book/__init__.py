"""The parts of the static book that tools/build_site.py puts together."""
