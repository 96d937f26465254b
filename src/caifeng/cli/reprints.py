"""`caifeng reprints`"""

from caifeng.cli.common import Lang, terminal
from caifeng.cli.filters import FilterOptions, Json, Limit, chosen, with_filters
from caifeng.cli.listing import INDENT, origin_of, print_json, print_line, print_record, print_rest, record_brief, tell


@with_filters
def reprints(filters: FilterOptions, limit: Limit = 20, as_json: Json = False, lang: Lang = None) -> None:
    with chosen(filters) as wanted:
        from caifeng.store.reprints import reprinted_stories
        from caifeng.store.search import search

        stories = reprinted_stories(search(wanted))
    if as_json:
        for earliest, *copies in stories:
            print_json(record_brief(earliest) | {"copies": [record_brief(copy) for copy in copies]})
        return
    tell("analysis.stories" if stories else "analysis.no_reprints", count=len(stories))
    for earliest, *copies in stories[:limit]:
        print_line()
        print_record(earliest)
        for copy in copies:
            print_line(INDENT + terminal.say("analysis.copy", id=copy.pk, origin=origin_of(copy)))
    print_rest(len(stories), limit)
