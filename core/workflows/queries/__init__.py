"""The tools that only read Live."""
