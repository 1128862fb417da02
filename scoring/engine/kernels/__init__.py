"""The engine's compiled inner loops."""
