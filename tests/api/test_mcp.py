"""`caifeng mcp` as a real process, through the MCP SDK's own client."""

import asyncio
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import topic_kit
from mcp import Client, StdioServerParameters

from caifeng.store.models import Record, Source, Topic
from caifeng.store.topics import Changes, add_topic

CALLS = {
    "overview": ("overview", {}),
    "found": ("search", {"words": "善本", "only": {"topic": [1], "since": "2026-04-01"}, "limit": 2}),
    "long": ("read_record", {"id": 25}),
    "rest": ("read_record", {"id": 25, "offset": 8000}),
    "months": ("count_records", {"by": "month", "only": {"source": [1]}}),
    "hot": ("hot_words", {"only": {"topic": [1]}}),
    "missing": ("read_record", {"id": 99}),
    "bad": ("search", {"limit": 1000}),
}


async def converse():
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "caifeng", "mcp", "--lang", "en"], env=dict(os.environ)
    )
    async with Client(command) as client:
        tools = (await client.list_tools()).tools
        return tools, {name: await client.call_tool(*call) for name, call in CALLS.items()}


def held():
    columns = {Record: ("id", "updated", "body"), Source: (), Topic: ("name", "keywords", "revision")}
    return [list(model.objects.values(*names)) for model, names in columns.items()]


@pytest.mark.slow
def test_search_read_and_trends(store):
    books = topic_kit.fill(store)["books"]
    body = store.add("长文。" * 2000, "年报", None, attachment_text="附件。" * 1000).body
    add_topic("古籍", Changes(keywords=["古籍"]))
    before = held()
    with ThreadPoolExecutor() as pool:  # this thread may have a browser's event loop
        tools, results = pool.submit(asyncio.run, converse()).result()
    answers = {name: result.structured_content for name, result in results.items()}
    assert {tool.name for tool in tools} == {name for name, _ in CALLS.values()}
    assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
    assert (answers["overview"]["sources"][0]["name"], answers["overview"]["topics"][0]["id"]) == ("虚构音乐厅", 1)
    assert (answers["found"]["total"], [hit["id"] for hit in answers["found"]["hits"]]) == (
        3,
        [books[7].pk, books[6].pk],
    )
    assert answers["long"]["body"] + answers["rest"]["body"] == f"{body}\n\n{'附件。' * 1000}"
    assert (answers["long"]["next_offset"], answers["rest"]["next_offset"]) == (8000, None)
    assert answers["months"]["counts"] == [{"label": "2026-03", "count": 5}, {"label": "2026-04", "count": 3}]
    assert "古籍修复" in [word["word"] for word in answers["hot"]["words"]]
    assert [name for name, result in results.items() if result.is_error] == ["missing", "bad"]
    assert "No record has the id 99" in results["missing"].content[0].text
    assert held() == before
