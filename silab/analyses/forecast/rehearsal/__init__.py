"""A study tried on made-up people who answer as is forecast, for its mock answers and its sample size."""
