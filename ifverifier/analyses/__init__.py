"""What is proved of a program. Each analysis has its facts, its rules and its section."""
