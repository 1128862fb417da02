"""The files that examinees hand in: what each one is, how it is shown, and whose it is."""
