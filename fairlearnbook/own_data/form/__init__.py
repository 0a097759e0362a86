"""The form over the other two parts, for a reader who writes no code. Start at ``form``."""
