"""The site's own settings, on a folder that is thrown away.

The stores are SQLite and memory, or those that `tests.services` names. Never a real site's.
"""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="evenmark-tests-")
os.environ["EVENMARK_DATA_DIR"] = _folder.name
for _name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[f"EVENMARK_{_name}"] = os.environ.get(f"TEST_{_name}", "")

from evenmark_site.settings import *  # noqa: E402, F403
from evenmark_site.settings import CACHES, DATA_DIR, DATABASES  # noqa: E402

# The commands that tests start must not inherit them.
if not os.environ.pop("EVENMARK_REDIS_URL"):
    CACHES["default"] = CACHES["process"]
if os.environ.pop("EVENMARK_DATABASE_URL"):
    # The test server's threads would each leave one open.
    DATABASES["default"]["CONN_MAX_AGE"] = 0
else:
    # A file, as in use: SQLite in memory locks differently.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A heartbeat has its own connection, which would wait for ever on a test's transaction.
EVENMARK = {"JOB_HEARTBEAT_SECONDS": 3600, "JOB_SILENCE_SECONDS": 3 * 3600}
WHITENOISE_AUTOREFRESH = True
