"""The system's Chromium, Chrome or Edge, for pages that only scripts can fill. It is the last resort."""

from caifeng.crawl.browser.process import Browser

__all__ = ["Browser"]
