#!/usr/bin/env python
"""Django's management commands, on the standalone site's settings."""

import sys

from evenmark_site.cli import run_on_site

if __name__ == "__main__":
    sys.exit(run_on_site(sys.argv))
