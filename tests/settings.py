"""The site's own settings, on a folder that is thrown away."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="evenmark-tests-")
os.environ["EVENMARK_DATA_DIR"] = _folder.name

from evenmark_site.settings import *  # noqa: E402, F403
from evenmark_site.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, as in use: SQLite in memory locks differently.
DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A heartbeat has its own connection, which would wait for ever on a test's transaction.
EVENMARK = {"JOB_HEARTBEAT_SECONDS": 3600, "JOB_SILENCE_SECONDS": 3 * 3600}
WHITENOISE_AUTOREFRESH = True
