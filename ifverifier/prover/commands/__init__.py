"""Which commands of an applet reach which code. It only words reports: no proof rests on it."""
