"""A made-up host project, whose own choices differ from the standalone site's wherever they can."""
