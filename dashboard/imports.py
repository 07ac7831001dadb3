"""SciPy, statsmodels and scikit-learn take a second to import, so each is imported on first use."""

from threading import RLock

ONE_IMPORT_AT_A_TIME = RLock()
"""Held for those imports. SciPy's modules form cycles, and two threads in one cycle get a deadlock error."""
