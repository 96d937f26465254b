"""What a whole site adds to its pages: its name and profile, whose news is whose, and which events are one."""

from caifeng.extract.venues.flags import news_flags
from caifeng.extract.venues.introductions import introduction_rank, venue_profile
from caifeng.extract.venues.linking import link_events
from caifeng.extract.venues.merging import merge_events
from caifeng.extract.venues.names import site_name
from caifeng.extract.venues.notices import Notice

__all__ = ["Notice", "introduction_rank", "link_events", "merge_events", "news_flags", "site_name", "venue_profile"]
