"""Clients. They hold no workflow logic, and no state that matters."""
