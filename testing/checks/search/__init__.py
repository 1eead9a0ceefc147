"""The random search, and its rules: each plays a few steps on a harness."""
