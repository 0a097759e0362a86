"""A reader's folder of notebooks: what goes into it, and whether it is up to date.

It needs only the standard library, so that the command starts even where numpy is broken.
"""
