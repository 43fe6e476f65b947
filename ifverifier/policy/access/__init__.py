"""Access rules: parsed, resolved against classes, and compiled to books."""
