"""Scripts and styles: compressed once in each worker, and kept by browsers until they change."""

import gzip
import sys
import zlib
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
_BUNDLES = {"all.js": "*.js", "all.css": "*.css"}
"""Each joins those assets in the order of their names, which saves the first visit some twenty requests."""


def plotly_url(app: Dash) -> str:
    """Dash would fetch plotly.js late, and from an address that stays the same when the file changes."""
    path = build_fingerprint(_PLOTLY, plotly.__version__, 0)
    return app.get_relative_path(f"/_dash-component-suites/plotly/{path}")


def asset_url(app: Dash, name: str) -> str:
    return f"{app.get_asset_url(name)}?v={_version(_asset_files(name))}"


def install(app: Dash) -> None:
    """Takes over Dash's two routes for static files."""

    def asset(filename: str) -> Response:
        return _send(_asset_files(filename), "v" in request.args)

    def suite(package_name: str, fingerprinted_path: str) -> Response:
        path, is_versioned = check_fingerprint(fingerprinted_path)
        if path not in app.registered_paths.get(package_name, ()):
            abort(404)
        return _send((Path(sys.modules[package_name].__path__[0], path),), is_versioned)

    ours: dict[str, Any] = {"assets": asset, "_dash-component-suites": suite}
    for rule in app.server.url_map.iter_rules():
        if view := ours.get(rule.rule.removeprefix(app.config.routes_pathname_prefix).partition("/")[0]):
            app.server.view_functions[rule.endpoint] = view


def _asset_files(name: str) -> tuple[Path, ...]:
    if name in _BUNDLES:
        return tuple(sorted(ASSETS.glob(f"[!.]{_BUNDLES[name]}")))
    return (Path(safe_join(str(ASSETS), name) or abort(404)),)


def _version(files: tuple[Path, ...]) -> str:
    stamps = [(status.st_mtime_ns, status.st_size) for status in map(Path.stat, files)]
    return f"{zlib.crc32(repr(stamps).encode()):x}"


def _send(files: tuple[Path, ...], is_versioned: bool) -> Response:
    encoding = request.accept_encodings.best_match(_COMPRESSORS)
    kind = _TYPES.get(files[0].suffix) or guess_type(files[0])[0] or "application/octet-stream"
    try:
        version = _version(files)
        response = Response(_contents(files, version, encoding), mimetype=kind)
    except (OSError, ValueError):
        abort(404)
    if encoding:
        response.content_encoding = encoding
    response.headers["Cache-Control"] = "max-age=31536000, immutable" if is_versioned else "no-cache"
    response.vary.add("Accept-Encoding")
    response.set_etag(f"{version}-{encoding or 'plain'}")
    response.make_conditional(request)
    return response


@cached(LRUCache(40_000_000, len), condition=Condition())
def _contents(files: tuple[Path, ...], version: str, encoding: str | None) -> bytes:
    data = b"\n".join(map(Path.read_bytes, files))
    if files[0].match(_PLOTLY):
        data = b"//# allFunctionsCalledOnLoad\n" + data  # Has Chromium compile it on arrival, in one pass.
    return _COMPRESSORS[encoding](data) if encoding else data
