"""Rule [key-material]. `keys.py` starts a search backwards from each setter, and says what is
secret because of what that meets."""
