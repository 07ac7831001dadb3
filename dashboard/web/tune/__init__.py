"""The Tune view."""
