"""The notebooks as files, and their conventions. It needs only the standard library."""
