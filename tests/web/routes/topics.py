from web_kit import EVERYONE, OPERATORS, OWNER, PUBLIC, Route

from caifeng.store import clusters, studies
from caifeng.store.tokens import add_token, feed_signature
from caifeng.store.topics import Changes, add_topic, match_new_records

OPERATOR = frozenset({"operator"})


def topic(office):
    made = add_topic("古籍", Changes(keywords=["古籍"], examples=[office.record]), office.operator)
    match_new_records()
    return [made.pk]


def with_records(office):
    assert office.record
    return ()


def clustering(office):
    for number in range(2):
        office.store.add(f"古籍修复讲座第{number}讲，讲解古籍修复。", "古籍修复讲座")
    study = clusters.start_clustering("", 1, office.operator)
    studies.answer(study.pk, clusters.carry_out)
    return [study.pk]


def token(office):
    add_token(office.operator, "script", may_change=False)
    return [office.operator.tokens.get().pk]


def signed(office):
    assert office.record
    return [office.operator.pk, feed_signature(office.operator, "")]


ROUTES = {
    "topics": Route(EVERYONE, args=lambda office: topic(office)[:0]),
    "topics-backlog": Route(EVERYONE),
    "topic": Route(EVERYONE, args=topic),
    "topic-add": Route(OPERATORS, "GET POST", data=lambda office: {"name": "展览", "threshold": 0.5}),
    "topic-try": Route(OPERATORS, "POST", data=lambda office: {"keywords": "古籍"}),
    "topic-preview": Route(OPERATORS, query=lambda office: "study=1&threshold=0.5"),
    "topic-edit": Route(OWNER, "GET POST", topic, lambda office: {"name": "善本", "threshold": 0.4}),
    "topic-mark": Route(OWNER, "POST", topic, lambda office: {"record": office.record.pk, "mark": "no"}),
    "topic-delete": Route(OWNER, "POST", topic, lambda office: {"confirmed": 1}),
    "analysis": Route(EVERYONE, args=with_records),
    "hot-words": Route(EVERYONE, args=with_records),
    "fill-rates": Route(EVERYONE, args=with_records),
    "clusters": Route(EVERYONE, args=lambda office: clustering(office)[:0]),
    "clusters-find": Route(EVERYONE, "POST"),
    "clusters-wait": Route(EVERYONE, args=clustering),
    "cluster": Route(EVERYONE, args=lambda office: [*clustering(office), 1]),
    "cluster-topic": Route(OPERATORS, "POST", lambda office: [*clustering(office), 1]),
    "own-words": Route(OPERATORS, "GET POST", data=lambda office: {"terms": "书香满城"}),
    "stop-word-add": Route(OPERATORS, "POST", data=lambda office: {"word": "本馆"}),
    "tokens": Route(EVERYONE, "GET POST", data=lambda office: {"name": "script"}),
    "token-revoke": Route(OPERATOR, "POST", token, lambda office: {"confirmed": 1}),
    "feeds": Route(EVERYONE),
    "feeds-revoke": Route(EVERYONE, "POST", data=lambda office: {"confirmed": 1}),
    "feed-atom": Route(PUBLIC, args=signed),
    "feed-calendar": Route(PUBLIC, args=signed),
}
