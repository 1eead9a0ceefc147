"""From what people type to what the wire carries: names to refs, and places to beats."""
