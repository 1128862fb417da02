"""The standalone site: settings, URLs, command line and demo."""
