"""Feeds and sitemaps."""

from caifeng.extract.feeds.addresses import feed_addresses
from caifeng.extract.feeds.reading import read_feed
from caifeng.extract.feeds.sitemaps import Sitemap, read_sitemap

__all__ = ["Sitemap", "feed_addresses", "read_feed", "read_sitemap"]
