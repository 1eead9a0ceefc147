"""Live as the core knows it: observations, the port that supplies them, and shared guards."""
