"""Groups, resampling and windows."""
