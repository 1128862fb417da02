"""Backups: one zip file with every row and the secret key, which either database can read."""
