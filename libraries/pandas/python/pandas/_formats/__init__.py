"""Values and tables as text."""
