"""The one use case, target + cohort + settings -> Forecast, and its backtest."""
