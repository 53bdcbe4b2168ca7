"""Statistics of forecasts: how far they miss, which arms lead, and what a study will then find."""
