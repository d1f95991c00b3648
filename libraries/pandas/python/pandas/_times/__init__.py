"""Times, durations, periods and offsets."""
