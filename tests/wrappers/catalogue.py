"""A fictional book catalogue, in several designs."""

TOPICS = ("Rivers", "Old Maps", "Tea and Salt", "Paper", "Winter Birds", "City Walls", "Lanterns", "Silk Roads")
PRESSES = ("Harbour Press", "North Hill Books", "Reed House")


def book(number):
    return {
        "title": f"A History of {TOPICS[number % 8]}" + (f", Part {number // 8 + 1}" if number > 7 else ""),
        "press": PRESSES[number % 3],
        "series": f"{TOPICS[(number + 3) % 8]} Library" if number % 3 == 0 else None,
        "issued": f"20{10 + number % 15}-0{1 + number % 9}-1{number % 10}",
        "price": f"${12 + 3 * number}.50",
    }


def page(body, title="Catalogue"):
    menu = "".join(f"<li><a href='/press/{n}'>{press}</a></li>" for n, press in enumerate(PRESSES))
    return (
        f"<html><head><title>{title} | Example Books</title></head><body><div id='top'><ul class='menu'>{menu}</ul>"
        f"</div><div id='main'>{body}</div><div id='foot'>Open every day</div></body></html>"
    )


def _facts(values, labels, line):
    return "".join(line.format(label, values[name]) for name, label in labels.items() if values[name])


LABELS = {"series": "Series", "press": "Publisher", "issued": "Issued", "price": "Price"}
RENAMED = {"price": "Our offer", "issued": "Out on", "series": "Collection", "press": "Imprint"}


def table(values, labels=LABELS):
    facts = _facts(values, labels, "<tr><td>{}:</td><td>{}</td></tr>")
    return page(f"<h1>{values['title']}</h1><table class='facts'>{facts}</table>", values["title"])


def cards(values, labels=LABELS):
    facts = _facts(values, labels, "<div class='card'><span class='k'>{}</span><p class='v'>{}</p></div>")
    return page(f"<section>{facts}</section><div class='name'>{values['title']}</div>")


def lines(values, labels=LABELS):
    return page(f"<h3>{values['title']}</h3>" + _facts(values, labels, "<p>{}: {}</p>"))


def unlabelled(values):
    facts = "".join(f"<i class='{name}'>{value}</i>" for name, value in reversed(values.items()) if value)
    return page(f"<article>{facts}</article>")


def row(number):
    return {name: book(number)[name] for name in ("title", "press", "price")} | {"link": f"/book/{number}"}


def table_of(numbers, header="th"):
    top = "".join(f"<{header}>{label}</{header}>" for label in ("Title", "Publisher", "Price"))
    line = "<tr><td><a href='{link}'>{title}</a></td><td>{press}</td><td>{price}</td></tr>"
    return page(f"<table class='books'><tr>{top}</tr>{''.join(line.format(**row(n)) for n in numbers)}</table>")


def grid_of(numbers):
    card = "<div class='tile'><b>{price}</b><h4><a href='{link}'>{title}</a></h4><span>From {press}</span></div>"
    tiles = [card.format(**row(number)) for number in numbers]
    return page("".join(f"<div class='line'>{''.join(tiles[n : n + 3])}</div>" for n in range(0, len(tiles), 3)))
