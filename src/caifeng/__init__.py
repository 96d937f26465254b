"""caifeng (采风): give it a list of websites; get a clean table of what they publish."""

import os

__version__ = "0.1.0"

# The OCR runtime reports to its maker as it loads, unless this is set first.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
