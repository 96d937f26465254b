"""The tables, a module for each subject."""

from caifeng.store.models.accounts import User
from caifeng.store.models.hosts import Host, RobotsFile
from caifeng.store.models.pages import Archive, Page
from caifeng.store.models.records import Record
from caifeng.store.models.sources import Run, Source
from caifeng.store.models.wrappers import WrapperVersion

__all__ = ["Archive", "Host", "Page", "Record", "RobotsFile", "Run", "Source", "User", "WrapperVersion"]
