"""Two checkers as one: the host's, and a device's, which has lower bounds and narrower types."""

from ifverifier.loader.checker import HostChecker


class Twins:
    """Gives the host's answers, and fails if the other differs while within its bounds."""

    def __init__(self, *arguments, kind=HostChecker, **options):
        self._host = kind(*arguments, **options)
        self._small = kind(*arguments, small=True, **options)

    def load(self, *arguments):
        return self._agreed("load", *arguments)

    def verdict(self):
        return self._agreed("verdict")

    def image(self):
        return self._agreed("image")

    def _agreed(self, call, *arguments):
        answer = getattr(self._host, call)(*arguments)
        if self._small:
            other = getattr(self._small, call)(*arguments)
            if call == "load" and other.status.name.startswith("TOO_MANY"):
                self._small = None
            else:
                assert answer == other
        return answer
