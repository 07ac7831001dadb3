"""The statistics: arrays in, frozen dataclasses out. Knows nothing of children, files or screens."""
