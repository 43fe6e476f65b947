"""What an applet guards today: the table of `access`, and the rules that `init` offers."""
