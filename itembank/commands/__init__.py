"""The commands that work on files of questions."""
