"""Topics that the fictional sites have something on."""

import tomllib
from importlib.resources import files

from caifeng.store.models import Topic
from caifeng.store.topics import Changes, add_topic


def add_demo_topics() -> None:
    """Only to a store with no topics, so that a user's own tree is left alone."""
    if not Topic.objects.exists():
        for topic in tomllib.loads(files("caifeng.demo").joinpath("topics.toml").read_text("utf-8"))["topic"]:
            add_topic(topic.pop("name"), Changes(**topic))
