"""What the commands that work on files share: their messages and their folder of results."""
