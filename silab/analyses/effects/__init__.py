"""What is estimated, the estimator of each kind of contrast, and the one table, plot, planner and R script."""
