"""Canvases and PDF files. Every backend draws alike."""
