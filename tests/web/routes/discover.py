from web_kit import ADMIN, EVERYONE, OPERATORS, Route

from caifeng.store.models.candidates import Lead


def with_lead(office):
    lead = {"site": "maps.example", "url": "https://maps.example/asia.html", "is_hit": False, "weight": 1}
    Lead.objects.get_or_create(source=office.source, key="lead", defaults=lead)
    return {"act": "accept", "site": "maps.example"}


ROUTES = {
    "discover": Route(EVERYONE, query=lambda office: with_lead(office) and ""),
    "discover-search": Route(OPERATORS, "POST", data=lambda office: {"query": "地图", "engines": "bing"}),
    "discover-decide": Route(OPERATORS, "POST", data=with_lead),
    "discover-rejected": Route(EVERYONE),
    "engine-settings": Route(ADMIN, "GET POST"),
}
