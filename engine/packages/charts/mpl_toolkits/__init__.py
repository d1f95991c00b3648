"""The part of matplotlib's toolkits that places a colour bar beside an axes."""
