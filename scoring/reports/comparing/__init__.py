"""Comparing two runs. It reads their tables and summaries, so two folders will do as well."""
