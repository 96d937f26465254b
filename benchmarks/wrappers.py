"""CPU time to apply a learned wrapper, beside autoscraper, and how induction grows with the number of pages.

Run `python benchmarks/wrappers.py` with the `benchmark` dependency group installed. It prints one JSON object.
"""

import json
import random
import time
from collections.abc import Callable
from functools import partial

from autoscraper import AutoScraper

from caifeng import wrappers

WORDS = ("river", "paper", "lantern", "harbour", "winter", "market", "garden", "bridge", "atlas", "temple", "reed")
LABELS = {"press": "Publisher", "issued": "Issued", "isbn": "ISBN", "price": "Price"}


def phrase(chance: random.Random, length: int) -> str:
    return " ".join(chance.choices(WORDS, k=length)).capitalize()


def book(number: int) -> dict[str, str]:
    chance = random.Random(number)
    return {
        "title": f"{phrase(chance, 4)} {number}",
        "press": f"{phrase(chance, 2)} Press",
        "issued": f"{chance.randint(1990, 2025)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}",
        "isbn": f"978{chance.randrange(10**10):010}",
        "price": f"${chance.randint(5, 90)}.{chance.randrange(100):02}",
    }


def page(number: int) -> str:
    """A product page of about 20 KB and 600 elements."""
    values, chance = book(number), random.Random(-number)
    menu = "".join(f'<li class="entry"><a href="/shelf/{n}">Shelf {n}</a></li>' for n in range(200))
    facts = "".join(f"<tr><th>{label}:</th><td>{values[name]}</td></tr>" for name, label in LABELS.items())
    text = "".join(f"<p>{phrase(chance, 60)}.</p>" for _ in range(chance.randint(8, 14)))
    related = "".join(f'<li><a href="/book/{n}">{phrase(chance, 3)}</a><i>{n} reviews</i></li>' for n in range(40))
    return (
        f"<html><head><title>{values['title']} | Example Books</title></head><body><nav><ul>{menu}</ul></nav>"
        f'<div id="book"><h1>{values["title"]}</h1><table class="facts">{facts}</table><div class="text">{text}</div>'
        f'</div><ul class="related">{related}</ul><footer>Example Books</footer></body></html>'
    )


def seconds(work: Callable[[], object]) -> float:
    """The best of three."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def applying(pages: list[str]) -> dict[str, float]:
    ours = wrappers.learn([(pages[0], book(0))], pages)
    theirs = AutoScraper()
    theirs.build(html=pages[0], wanted_dict={name: [value] for name, value in book(0).items()})
    assert [ours.extract(one) for one in pages] == [book(number) for number in range(len(pages))]
    assert theirs.get_result_exact(html=pages[1], group_by_alias=True)["price"] == [book(1)["price"]]
    own = seconds(lambda: [ours.items(one) for one in pages])
    peer = seconds(lambda: [theirs.get_result_exact(html=one, group_by_alias=True) for one in pages])
    each = 1000 / len(pages)
    return {"ms.caifeng": own * each, "ms.autoscraper": peer * each, "share_of_autoscraper": own / peer}


def inducing(pages: list[str]) -> dict[str, float]:
    times = {count: seconds(partial(wrappers.induce, pages[:count])) for count in (100, 300, 1000)}
    return {f"seconds.induce_{count}": time for count, time in times.items()} | {"growth": times[1000] / times[100]}


def main() -> None:
    pages = [page(number) for number in range(1000)]
    figures = applying(pages[:100]) | inducing(pages)
    print(json.dumps({name: round(value, 3) for name, value in figures.items()}))


if __name__ == "__main__":
    main()
