from web_kit import ADMIN, PUBLIC, Route

ROUTES = {"workers": Route(ADMIN), "health": Route(PUBLIC), "metrics": Route(ADMIN)}
