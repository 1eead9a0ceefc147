"""The simple writes around the workflows. Each is one declaration, and all share one machine."""
