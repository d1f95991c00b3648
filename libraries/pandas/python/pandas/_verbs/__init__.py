"""The methods of series and frames, by subject."""
