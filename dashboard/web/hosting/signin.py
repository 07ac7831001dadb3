"""Sign-in by a shared password, or by a proxy that has done it already."""

import hashlib
import hmac
import math
import time
from collections.abc import Callable
from contextlib import suppress
from ipaddress import ip_network
from threading import Lock

from cachetools import TTLCache
from flask import Flask, abort, after_this_request, redirect, request
from itsdangerous import BadData, TimestampSigner
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import TooManyRequests, Unauthorized
from werkzeug.wrappers import Response

from dashboard.web.hosting.headers import is_https
from dashboard.web.hosting.notices import notice
from dashboard.web.hosting.settings import Hosting, parse_address

COOKIE = "peoplelikeme"
SESSION_SECONDS = 12 * 3600
FREE_FAILURES = 5
_LONGEST_WAIT = 60
_FORGET_AFTER = 15 * 60


class Throttle:
    """After a few wrong passwords, a client must wait twice as long for each further try."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock, self._lock = clock, Lock()
        self._failures = TTLCache[str, tuple[int, float]](10_000, _FORGET_AFTER, clock)

    def attempt(self, client: str, is_right: bool) -> int:
        """The seconds still to wait. Until they are 0, even a right password must be refused."""
        with self._lock:
            now = self._clock()
            count, allowed_from = self._failures.get(client, (0, now))
            if now >= allowed_from and not is_right:
                wait = min(2 ** (count + 1 - FREE_FAILURES), _LONGEST_WAIT)
                self._failures[client] = count + 1, now + math.floor(wait)
            return max(math.ceil(allowed_from - now), 0)


class Password:
    """The cookie is signed with a key made from the password, so every replica accepts it."""

    def __init__(self, hosting: Hosting, views: list[str]) -> None:
        self._hosting, self._views, self._throttle = hosting, views, Throttle()
        # A slow hash, so that a stolen cookie is no cheap way to test guesses.
        key = hashlib.scrypt(hosting.password.encode(), salt=COOKIE.encode(), n=2**14, r=8, p=1)
        self._signer = TimestampSigner(key, digest_method=hashlib.sha256)

    def check(self) -> Response | None:
        with suppress(BadData):
            self._signer.unsign(request.cookies.get(COOKIE, ""), max_age=SESSION_SECONDS)
            return None
        if (sent := _sent_password()) and self._accepts(sent):
            return None
        if request.method == "GET" and request.path.rstrip("/") + "/" in self._views:
            return self._form(request.path, "", 401)
        # To the page's own requests, a Basic challenge would raise the browser's password box.
        scheme = "basic" if request.path.startswith(f"{self._hosting.prefix}api/") else "bearer"
        raise Unauthorized(
            "Sign in first, or send the password as a Bearer token or by Basic authentication.",
            www_authenticate=WWWAuthenticate(scheme, {"realm": "People Like Me"}),
        )

    def submit(self) -> Response:
        request.max_content_length = 4096
        wanted = request.form.get("next", "").rstrip("/")
        view = wanted if wanted + "/" in self._views[1:] else self._views[0]
        try:
            if self._accepts(request.form.get("password", "")):
                return redirect(view, 303)
        except TooManyRequests as wait:
            response = self._form(view, str(wait.description), 429)
            response.retry_after = wait.retry_after
            return response
        return self._form(view, "That is not the password.", 401)

    def _accepts(self, guess: str) -> bool:
        is_right = hmac.compare_digest(guess.strip().encode(), self._hosting.password.encode())
        if wait := self._throttle.attempt(self._client(), is_right):
            raise TooManyRequests(f"Too many wrong passwords. Try again in {wait} s.", retry_after=wait)
        if is_right:
            after_this_request(self._remember)
        return is_right

    def _remember(self, response: Response) -> Response:
        value, path = self._signer.sign("in").decode(), self._hosting.prefix
        response.set_cookie(COOKIE, value, path=path, secure=is_https(), httponly=True, samesite="Lax")
        return response

    def _client(self) -> str:
        """The nearest address that is not a proxy of ours. One IPv6 user has a whole /64."""
        hops = [*request.headers.get("X-Forwarded-For", "").split(","), request.remote_addr]
        address = parse_address(next((hop for hop in hops[::-1] if not self._hosting.is_proxy(hop)), None))
        return str(ip_network((address, 64), strict=False) if address and address.version == 6 else address)

    def _form(self, view: str, problem: str, status: int) -> Response:
        response = notice(self._hosting.prefix, "Sign in", problem, status, sign_in_to=view)
        response.www_authenticate = WWWAuthenticate("bearer")
        return response


def _sent_password() -> str | None:
    # Werkzeug would read a token with an equals sign as a list of parameters.
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token.encode("latin-1", "replace").decode(errors="replace")
    return request.authorization.get("password") if request.authorization else None


def install(server: Flask, hosting: Hosting, views: list[str]) -> None:
    """`views` are the pages' paths with a final slash, the home page first."""
    password = Password(hosting, views) if hosting.password else None
    if password:
        server.add_url_rule(f"{hosting.prefix}_sign-in", "sign_in", password.submit, methods=["POST"])
    public = {f"{hosting.prefix}assets/{name}" for name in ("base.css", "logo.svg")}

    @server.before_request
    def require_sign_in() -> Response | None:
        if request.endpoint == "health" or request.path in public:
            return None
        if hosting.user_header and not (
            hosting.is_proxy(request.remote_addr) and request.headers.get(hosting.user_header)
        ):
            abort(403, "This server answers only users who come through its sign-in proxy.")
        return password.check() if password and request.endpoint != "sign_in" else None
