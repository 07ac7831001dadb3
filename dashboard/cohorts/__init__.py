"""Donor cohorts: how they are fitted, stored and listed."""
