"""Questions in CSV, TSV and xlsx files, one to a row."""
