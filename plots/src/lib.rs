//! Lays out charts and draws them as PNG, JPEG or SVG.
