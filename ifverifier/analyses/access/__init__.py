"""Access rules: which events may follow which. docs/access-rules.md gives the rules."""
