"""What follows from fits: forecasts, uncertainty, comparison and recovery."""
