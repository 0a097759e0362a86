"""The commands, and a reader's folder. They start even where numpy is broken."""
