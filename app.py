"""The WSGI entry: `gunicorn app:server`."""

from dashboard.web.app import create_app

server = create_app().server
