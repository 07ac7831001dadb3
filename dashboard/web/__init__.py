"""The Dash app, its figures and the HTTP API."""
