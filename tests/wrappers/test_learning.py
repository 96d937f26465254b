from datetime import date

import pytest
from wrappers.catalogue import book, cards, grid_of, lines, page, row, table, table_of, unlabelled

from caifeng.extract.page import ParsedPage
from caifeng.messages import word
from caifeng.records import Problem
from caifeng.wrappers import Scores, Wrapper, learn

BOOKS = [book(number) for number in range(12)]


@pytest.mark.parametrize("design", [table, cards, lines, unlabelled])
@pytest.mark.parametrize("unlabelled_pages", [0, 12])
def test_one_example_gives_every_page_and_leaves_absent_fields_empty(design, unlabelled_pages):
    pages = [design(values) for values in BOOKS]
    wrapper = learn([(pages[0], BOOKS[0])], pages[:unlabelled_pages])
    assert [wrapper.extract(one) for one in pages] == BOOKS


CASES = {
    "in brackets": ("<h1>Paper <span>({})</span></h1>", "1994", "2008"),
    "between labels": ("<p>时间：2024-05-01 来源：{} 浏览：5</p>", "市图书馆", "文化馆 少儿部"),
    "date in a line": ("<p>Posted {} by staff</p>", "2024-05-01", "2023-1-15"),
    "attribute": ("<meta itemprop='sku' content='{}'><p>Paper</p>", "AB-1", "CD-22"),
    "part of a link": ("<a class='buy' href='/buy?isbn={}&amp;n=1'>Buy</a>", "9780000000011", "9780000000028"),
    "digits of another number": ("<p>Shelf 1250</p><p class='n'>{} copies</p>", "25", "7"),
    "bracket after it": ("<h1>{0} ({0!r:.3})</h1>", "Reed House", "North Hill"),
    "printed by a script": ("<p><script>var day = '{}'; document.write(day)</script></p>", "2024-05-01", "2023-11-15"),
    "in the page's json": ('<script type=\'application/ld+json\'>{{"sku": "{}"}}</script>', "AB-1", "CD-22"),
    "word's tags": ("<o:p><b>{}</b></o:p>", "Rivers", "Paper"),
}


@pytest.mark.parametrize(("markup", "shown", "other"), CASES.values(), ids=CASES)
def test_a_value_is_cut_out(markup, shown, other):
    wrapper = learn([(page(markup.format(shown)), {"x": shown})])
    assert wrapper.extract(page(markup.format(other))) == {"x": other}


def test_a_value_over_several_elements():
    wrapper = learn([(page("<div class='t'><p>One <b>two</b></p><p>three</p></div>"), {"x": "One two three"})])
    assert wrapper.extract(page("<div class='t'><p>Four</p></div>")) == {"x": "Four"}


@pytest.mark.parametrize("item", ["<a class='tag'>{}</a> ", "{}、"])
def test_several_values(item):
    def tagged(*tags):
        return page(f"<p><b>类别：</b>{''.join(map(item.format, tags))}</p><p>其他</p>")

    wrapper = learn([(tagged("历史", "地理"), {"tags": ["历史", "地理"]})])
    assert wrapper.items(tagged("诗", "散文", "小说"))[0].values == {"tags": ["诗", "散文", "小说"]}


def test_types_scores_and_the_file():
    pages = [table(values) for values in BOOKS]
    wrapper = learn([(pages[0], BOOKS[0])], pages)
    values = wrapper.items(pages[1])[0].values
    assert (values["issued"], values["price"], values["series"]) == (date(2011, 2, 11), 15.5, None)
    assert {field.name: field.scores for field in wrapper.fields}["series"] == Scores(1, 1, 0.27)
    assert Wrapper.loads(wrapper.dumps()) == wrapper


def test_other_templates_of_the_site_do_not_fit():
    others = [table_of(range(5)), page("<h1>About us</h1><p>A small shop.</p>", "About us")]
    wrapper = learn([(table(BOOKS[0]), BOOKS[0])], [*map(table, BOOKS), *others])
    assert wrapper.fits(table(BOOKS[1]))
    assert not any(map(wrapper.fits, others))


def test_a_page_that_shares_only_a_headline_does_not_fit():
    def story(title):
        return page(
            f"<div class='story'><h1>{title}</h1><div class='text'>All about {title}, at length.</div></div>", title
        )

    wrapper = learn([(story("Rivers"), {"title": "Rivers"})], [story("Paper")])
    assert wrapper.fits(story("Lanterns"))
    assert not wrapper.fits(page("<h1>News</h1><ul><li>Rivers</ul>", "News"))


def test_one_element_may_go_by_two_labels():
    usual, sale = (
        "<p><b>Price:</b> <i class='pay'>${}</i></p>",
        "<p><b>Price:</b> <s>$99</s></p><p><b>Sale:</b> <i class='pay'>${}</i></p>",
    )
    pages = [page((usual if n % 2 else sale).format(10 + n)) for n in range(8)]
    wrapper = learn([(pages[0], {"x": "$10"})], pages)
    assert [wrapper.extract(one)["x"] for one in pages] == [f"${10 + n}" for n in range(8)]


AMBIGUOUS = {
    "the label that the field is named for": ("<p>Editor: {shown}</p><p>Translator: {own}</p>", "translator"),
    "the headline over a lead-in": ("<h1>{own}</h1><p>You may also like to read: <b>{shown}</b></p>", "x"),
}


@pytest.mark.parametrize(("markup", "name"), AMBIGUOUS.values(), ids=AMBIGUOUS)
def test_a_value_that_stands_in_two_places(markup, name):
    wrapper = learn([(page(markup.format(own="Desk One", shown="Desk One")), {name: "Desk One"})])
    assert wrapper.extract(page(markup.format(own="Desk Two", shown="Other"))) == {name: "Desk Two"}


def test_new_names_and_nesting_are_survived():
    wrapper = learn([(table(BOOKS[0]), BOOKS[0])], map(table, BOOKS))
    changed = table(BOOKS[4]).replace("'main'>", "'x'><p>News</p><div>").replace("facts", "y").replace("h1", "p")
    assert wrapper.extract(changed) == BOOKS[4]
    assert wrapper.fits(changed)


def test_a_value_that_the_page_lacks_is_reported_by_name():
    wrapper = learn([(table(BOOKS[0]), {"title": BOOKS[0]["title"], "colour": "Green"})])
    assert [field.name for field in wrapper.fields] == ["title"]
    assert "colour" in word(wrapper.notes[0], "zh")
    with pytest.raises(Problem) as caught:
        learn([(table(BOOKS[0]), {"colour": "Green"})])
    assert caught.value.note.values["field"] == "colour"


LISTS = {"table": table_of, "plain header": lambda numbers: table_of(numbers, "td"), "grid": grid_of}


@pytest.mark.parametrize("design", LISTS.values(), ids=LISTS)
@pytest.mark.parametrize("marked", [[1], [0, 4]])
def test_rows_from_one_or_two_marked(design, marked):
    wrapper = learn([(design(range(7)), [row(number) for number in marked])], types={"price": "text"})
    assert [item.values for item in wrapper.items(design(range(20, 25)))] == [row(number) for number in range(20, 25)]


def test_a_row_is_found_though_one_of_its_values_fills_the_list():
    wrapper = learn([(grid_of(range(1000)), [row(990)])])
    assert len(wrapper.items(grid_of(range(5)))) == 5


def test_a_date_may_be_given_in_another_form():
    markup = "<div class='by'><script>var day = '{}';</script></div>"
    wrapper = learn([(markup.format("2024年05月01日"), {"x": date(2024, 5, 1)})])
    assert wrapper.items(markup.format("2023年11月15日"))[0].values == {"x": date(2023, 11, 15)}


def test_a_link_may_be_given_in_full():
    parsed = ParsedPage(table_of(range(4)), "https://example.org/")
    wrapper = learn([(parsed, [{"title": row(1)["title"], "link": "https://example.org/book/1"}])])
    assert wrapper.items(parsed)[3].values["link"] == "https://example.org/book/3"
