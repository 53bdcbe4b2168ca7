"""Statistics of amounts: trends, the best price, and values in money."""
