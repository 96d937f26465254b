import pytest
from wrappers.catalogue import book, grid_of, lines, page, row, table, table_of

from caifeng.wrappers import Wrapper, induce

BOOKS = [book(number) for number in range(12)]


def columns(wrapper, pages):
    found = [wrapper.extract(one) for one in pages]
    return {field.name: [values[field.name] for values in found] for field in wrapper.fields}


@pytest.mark.parametrize("design", [table, lines])
def test_columns_are_named_by_their_labels_and_the_template_is_dropped(design):
    pages = [design(values) for values in BOOKS]
    (wrapper,) = induce(pages)
    names = {"title": "title", "Series": "series", "Publisher": "press", "Issued": "issued", "Price": "price"}
    assert columns(wrapper, pages) == {name: [values[own] for values in BOOKS] for name, own in names.items()}
    assert Wrapper.loads(wrapper.dumps()) == wrapper


def test_each_template_gets_its_own_wrapper():
    details, lists = [table(values) for values in BOOKS], [table_of(range(n, n + 6)) for n in (0, 6, 12)]
    for_details, for_lists = induce([*lists, *details])
    assert [for_details.fits(one) for one in (details[0], lists[0])] == [True, False]
    assert [len(for_lists.items(one)) for one in (details[0], lists[0])] == [0, 6]


@pytest.mark.parametrize("design", [table_of, grid_of])
def test_the_records_of_one_list_page(design):
    (wrapper,) = induce([design(range(9))])
    records = [set(item.values.values()) for item in wrapper.items(design(range(9)))]
    assert len(records) == 9
    assert {row(4)["title"], row(4)["press"], 24.5, "/book/4"} <= records[4]


@pytest.mark.parametrize("header", ["th", "td"])
def test_columns_of_a_table_take_its_headers(header):
    (wrapper,) = induce([table_of(range(9), header)])
    assert [field.name for field in wrapper.fields] == ["Title", "Publisher", "Price", "Title_link"]


def test_a_table_of_labels_on_one_page_is_one_record():
    (wrapper,) = induce([table(BOOKS[0])])
    assert wrapper.extract(table(BOOKS[1]))["Price"] == BOOKS[1]["price"]


def test_fixed_marks_are_trimmed_but_units_stay():
    pages = [
        page(f"<h1>书{n}</h1><i>({1990 + n})</i><u>{90 + n}分钟</u><s>by Team {'ABCDEF'[n]}</s>") for n in range(6)
    ]
    assert {"1992", "92分钟", "C"} <= set(induce(pages)[0].extract(pages[2]).values())


def test_a_value_after_broken_up_template_text_stays_in_step():
    def film(n):
        before = "".join(f"<div><h2>Note <a>{k}</a></h2>Remark {n}{k}</div>" for k in range(n % 3))
        return page(f"<h1>Film {n}</h1>{before}<div><h2>Rating (<a>board</a>)</h2>Grade {n * 7}</div>")

    pages = [film(n) for n in range(9)]
    assert [f"Grade {n * 7}" for n in range(9)] in columns(induce(pages)[0], pages).values()


def test_a_variant_with_a_side_column_shares_its_templates_wrapper():
    side = "".join(f"<div class='box{k}'><b class='n{k}'>Offer {{0}}-{k}</b></div>" for k in range(9))
    pages = [table(values) + (side.format(n) if n > 8 else "") for n, values in enumerate(BOOKS)]
    (wrapper,) = induce(pages)
    assert all(map(wrapper.fits, pages))


def test_paragraphs_make_one_body():
    def text(number):
        return [f"Paragraph {n} of story {number} goes on for long enough to be prose." for n in range(4 + number)]

    pages = [page(f"<h1>Story {n}</h1><div class='text'><p>{'</p><p>'.join(text(n))}</p></div>") for n in range(5)]
    found = induce(pages)[0].extract(pages[1])
    assert found["body"] == "\n".join(text(1))
    assert not any(value in text(1) for value in found.values())


def test_at_most_sixty_columns():
    pages = [
        page("".join(f"<p>Item {chr(97 + k % 26) * (1 + k // 26)}: {n * 100 + k}</p>" for k in range(78)))
        for n in range(4)
    ]
    assert len(induce(pages)[0].fields) == 60


@pytest.mark.parametrize("pages", [[], [""], [b"", b"\xff\x00"], ["<p></p>"] * 3])
def test_pages_with_no_data_give_no_wrapper(pages):
    assert induce(pages) == []


def test_a_table_with_no_header_names_no_column_after_its_first_record():
    rows = "".join(f'<tr><td><a href="/b/{n}">Atlas {n}</a></td><td>Press {n}</td></tr>' for n in range(6))
    (wrapper,) = induce([page(f"<table>{rows}</table>")])
    assert not [field.name for field in wrapper.fields if "Atlas" in field.name]
    assert wrapper.extract(page(f"<table>{rows}</table>"))["link"] == "/b/0"


def test_the_site_s_name_is_no_label():
    top = "<div><b>Harbour Books</b> <span>since long ago</span></div>"
    pages = [f"<title>Atlas {n} - Harbour Books</title>{top}<h1>Atlas {n}</h1><p>Price: {n}</p>" for n in range(6)]
    assert "since long ago" not in induce(pages)[0].extract(pages[0]).values()
