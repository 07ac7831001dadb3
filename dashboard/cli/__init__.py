"""The peoplelikeme command."""
