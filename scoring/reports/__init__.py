"""How a `Result` is shown: tables, plain words, charts and pages. Nothing here needs a database."""
