"""The web app on waitress."""

import secrets
from collections.abc import Callable
from importlib import import_module
from typing import Any

from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from caifeng.store.database import configure, open_store

_THREADS = 8


def application() -> Callable[..., Any]:
    configure("caifeng.web.settings")
    open_store()
    from django.conf import settings
    from django.core.handlers.wsgi import WSGIHandler

    from caifeng.store.preferences import lasting_preference

    import_module("caifeng.jobs.queue")  # refuses a bad broker setting now, and not at the first page
    settings.SECRET_KEY = lasting_preference("secret_key", secrets.token_urlsafe(50))
    return WSGIHandler()


def listen(host: str, port: int, proxy: str = "") -> tuple[BaseWSGIServer | MultiSocketServer, int]:
    """The server, and the port that it got. Forwarded addresses count only from `proxy`."""
    app = application()
    from django.conf import settings

    forwarded = "x-forwarded-for x-forwarded-proto x-forwarded-host"
    trust: dict[str, Any] = {"trusted_proxy": proxy, "trusted_proxy_headers": forwarded}
    server: Any = create_server(
        app,
        host=host,
        port=port,
        threads=_THREADS,
        ident="caifeng",
        # Far enough over the upload limit that a form can name that limit itself.
        max_request_body_size=5 * settings.LIMITS.upload_bytes,
        **trust if proxy else {},
    )
    return server, int(
        server.effective_listen[0][1] if isinstance(server, MultiSocketServer) else server.effective_port
    )
