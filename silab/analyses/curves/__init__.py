"""Factors whose levels are amounts: their curves and trends, demand at each price, and values in money."""
