"""The addresses and site lists that a command is given."""

from pathlib import Path

from caifeng.cli.common import is_file, terminal
from caifeng.limits import Limits
from caifeng.records import Problem
from caifeng.tables.site_list import SiteEntry, SiteList, read_site_list
from caifeng.urls import typed_address

_LIST_SUFFIXES = (".xlsx", ".xls", ".csv", ".txt", ".tsv")


def read_sites(arguments: list[str], limits: Limits) -> SiteList:
    """Bad rows are told at once, and returned for the report."""
    entries, problems = [], []
    for argument in arguments:
        if "://" not in argument and (is_file(argument) or argument.lower().endswith(_LIST_SUFFIXES)):
            site_list = read_site_list(Path(argument), limits)
            entries += site_list.entries
            problems += site_list.problems
        elif address := typed_address(argument):
            entries.append(SiteEntry(address))
        else:
            raise Problem("cli.bad_address", value=argument)
    for problem in problems:
        terminal.warn(problem)
    return SiteList(entries, problems)
