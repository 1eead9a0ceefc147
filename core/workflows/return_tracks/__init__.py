"""Return tracks to the Arrangement, leaving the transport and every other track alone."""
