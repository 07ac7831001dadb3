"""The Donors view."""
