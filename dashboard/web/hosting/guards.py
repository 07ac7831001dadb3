"""Turns away requests from other machines, for other hosts and from other sites' pages."""

import socket
from urllib.parse import urlsplit

from flask import abort, request

from dashboard.web.hosting.settings import HOW_TO_SHARE, Hosting, is_loopback, parse_address

_PROXY_HEADERS = ("forwarded", "x-forwarded-", "x-real-ip", "via", "cf-connecting-ip", "true-client-ip")


def check(hosting: Hosting) -> None:
    if not hosting.is_shared and not is_local(hosting):
        abort(403, f"Without sign-in, this server answers only its own computer, directly. {HOW_TO_SHARE}")
    if not _is_our_host(hosting):
        abort(400, "This server does not answer to that host name. Add the name to PEOPLELIKEME_HOSTS.")
    if _is_from_another_site():
        abort(403, "Requests from another site's pages are refused.")


def is_local(hosting: Hosting) -> bool:
    """Whether this is an unshared run, and the request comes straight from the same computer."""
    # An nginx that is told to add no headers still gives itself away by speaking HTTP/1.0.
    proxied = request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0" or any(
        name.lower().startswith(_PROXY_HEADERS) for name, _ in request.headers
    )
    return not hosting.is_shared and not proxied and is_loopback(request.remote_addr)


def _is_our_host(hosting: Hosting) -> bool:
    """A stranger's name that resolves to this machine would let their page read our answers."""
    try:
        name = urlsplit(f"//{request.host}").hostname
    except ValueError:
        return False
    if name == "localhost" or is_loopback(name) or name in hosting.hosts:
        return True
    return hosting.is_shared and (parse_address(name) is not None or name == socket.gethostname().lower())


def _is_from_another_site() -> bool:
    # No page can forge Sec-Fetch-Site, and it holds even where a proxy has rewritten Host.
    site = request.headers.get("Sec-Fetch-Site")
    if site == "same-origin":
        return False
    if request.origin is not None:
        return request.origin.lower().partition("://")[2] != request.host.lower()
    return site in ("cross-site", "same-site") and request.method not in ("GET", "HEAD")
