"""The Parents view."""
