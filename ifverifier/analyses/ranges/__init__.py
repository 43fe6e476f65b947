"""The range analysis: which cells of an array may hold a secret. See docs/range-rules.md."""
