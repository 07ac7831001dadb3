"""Pool models that were fitted to the completed copies of a table."""

from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
import pandas as pd

from dashboard.errors import InputError
from dashboard.matching.pooling import finite_population, rubin


def pool(
    fits: Iterable[Any], rule: Literal["rubin", "finite"] = "rubin", level: float = 0.95
) -> pd.DataFrame:
    """A row per coefficient, from one fitted statsmodels model per copy.

    >>> pool(smf.ols("y ~ x", copy).fit() for copy in impute(table))

    Use the `finite` rule when the table is the whole population of interest.
    """
    if rule not in ("rubin", "finite"):
        raise InputError("The pooling rule must be rubin or finite.", "rule")
    estimates, variances, df_complete = [], [], np.inf
    for fit in fits:
        estimates.append(_by_term(fit.params))
        variances.append(_by_term(fit.bse).to_numpy() ** 2)
        df_complete = min(df_complete, getattr(fit, "df_resid", np.inf))
        if not estimates[-1].index.equals(estimates[0].index):
            raise InputError("The fits do not all have the same terms, so they cannot be pooled.")
    pooled = rubin(estimates, variances, df_complete) if rule == "rubin" else finite_population(estimates)
    lower, upper = pooled.interval(level)
    columns = {
        "estimate": pooled.estimate,
        "se": pooled.se,
        "lower": lower,
        "upper": upper,
        "df": pooled.df,
        "p": pooled.p,
        "within": pooled.within,
        "between": pooled.between,
        "fmi": pooled.missing_information,
    }
    return pd.DataFrame(columns, index=estimates[0].index)


def _by_term(values: Any) -> pd.Series:
    """A multinomial model has a column of coefficients per outcome."""
    return pd.Series(pd.DataFrame(values).stack() if np.ndim(values) == 2 else values)
