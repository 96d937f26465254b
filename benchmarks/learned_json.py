"""A scripted site read by its learned JSON calls, beside the same site rendered: python benchmarks/learned_json.py"""

from generated_site import served
from measure import crawl

# Each is measured at two sizes, so that start-up and the one render that learns the calls cancel out.
SIZES = {"json": (100, 1100), "signed": (20, 80)}


def cpu_a_record(style: str) -> float:
    seconds = []
    for articles in SIZES[style]:
        with served(articles, style) as url:
            cost = crawl(f"{url}news/")
        read = sum(line["kind"] == "news" and bool(line["body"]) for line in cost.lines)
        assert read == articles, f"{style}: {read} of {articles} articles"
        print(f"{style:6} {articles:5} articles {cost.cpu_seconds:6.1f} CPU seconds {cost.peak_megabytes:5.0f} MB")
        seconds.append(cost.cpu_seconds)
    return (seconds[1] - seconds[0]) / (SIZES[style][1] - SIZES[style][0])


if __name__ == "__main__":
    learned, rendered = cpu_a_record("json"), cpu_a_record("signed")
    print(f"CPU a record: learned {learned * 1000:.1f} ms, rendered {rendered * 1000:.0f} ms")
    print(f"ratio {rendered / learned:.0f}")
