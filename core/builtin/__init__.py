"""Tools that any catalogue can include. They are built from the kernel's public names alone."""
