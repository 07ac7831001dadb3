"""Scripts and styles: compressed once in each worker, and kept by browsers until they change."""

import gzip
import sys
from collections.abc import Callable
from functools import partial
from mimetypes import guess_type
from pathlib import Path
from threading import Condition
from typing import Any

import plotly
from cachetools import LRUCache, cached
from dash import Dash
from dash.fingerprint import build_fingerprint, check_fingerprint
from flask import Response, abort, request
from werkzeug.security import safe_join

from dashboard.paths import ASSETS

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Zstandard packs plotly.js as well as gzip does, in a sixth of the time, which the first visitor waits for.
_COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "zstd": zstd.compress,
    "gzip": partial(gzip.compress, compresslevel=5, mtime=0),
}
# Not left to the system: on Windows the registry may call a script plain text, which browsers refuse.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PLOTLY = "package_data/plotly.min.js"


def plotly_url(app: Dash) -> str:
    """Dash would fetch plotly.js late, and from an address that stays the same when the file changes."""
    path = build_fingerprint(_PLOTLY, plotly.__version__, 0)
    return app.get_relative_path(f"/_dash-component-suites/plotly/{path}")


def install(app: Dash) -> None:
    """Takes over Dash's two routes for static files."""

    def asset(filename: str) -> Response:
        return _send(Path(safe_join(str(ASSETS), filename) or abort(404)), "m" in request.args)

    def suite(package_name: str, fingerprinted_path: str) -> Response:
        path, is_versioned = check_fingerprint(fingerprinted_path)
        if path not in app.registered_paths.get(package_name, ()):
            abort(404)
        return _send(Path(sys.modules[package_name].__path__[0], path), is_versioned)

    ours: dict[str, Any] = {"assets": asset, "_dash-component-suites": suite}
    for rule in app.server.url_map.iter_rules():
        if view := ours.get(rule.rule.removeprefix(app.config.routes_pathname_prefix).partition("/")[0]):
            app.server.view_functions[rule.endpoint] = view


def _send(path: Path, is_versioned: bool) -> Response:
    encoding = request.accept_encodings.best_match(_COMPRESSORS)
    kind = _TYPES.get(path.suffix) or guess_type(path)[0] or "application/octet-stream"
    try:
        status = path.stat()
        version = f"{status.st_mtime_ns:x}-{status.st_size:x}-{encoding or 'plain'}"
        response = Response(_contents(path, version, encoding), mimetype=kind)
    except (OSError, ValueError):
        abort(404)
    if encoding:
        response.content_encoding = encoding
    response.headers["Cache-Control"] = "max-age=31536000, immutable" if is_versioned else "no-cache"
    response.vary.add("Accept-Encoding")
    response.set_etag(version)
    response.make_conditional(request)
    return response


@cached(LRUCache(40_000_000, len), condition=Condition())
def _contents(path: Path, version: str, encoding: str | None) -> bytes:
    data = path.read_bytes()
    return _COMPRESSORS[encoding](data) if encoding else data
