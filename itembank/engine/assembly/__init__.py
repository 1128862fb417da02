"""Pick parallel test forms from a bank. `itembank.engine.assembly.api` is the way in."""
