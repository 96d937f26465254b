from web_kit import ADMIN, EVERYONE, OPERATORS, Route

ROUTES = {
    "maps": Route(EVERYONE),
    "map-names": Route(EVERYONE),
    "map-places": Route(OPERATORS, "GET POST", data=lambda office: {"changes": "尼泊尔 = 廓尔喀"}),
    "map-tiles": Route(ADMIN, "GET POST"),
}
