"""What a RIFL file's ports come to, in the terms of an ordinary policy."""

from ifverifier.containers.classfile import method_type, parameter_list
from ifverifier.platform import Platform
from ifverifier.policy.rules import MethodName, Observed, Release, Rules

_UNOBSERVED = {"java/io/PrintStream": ("print", "println", "flush"), "java/lang/System": ("exit",)}
UNOBSERVED_REASON = "the RIFL file does not name it"


def observe(rules: Rules, observed: Observed, platform: Platform) -> None:
    """A method with a seen parameter is a sink, and one with a secret result a source. Printing
    and exiting are released unless they are named."""
    rules.sinks += sorted({method for method, _ in observed.seen_parameters})
    rules.sources += sorted(observed.secret_results)
    if not rules.entries:
        ported = observed.seen_results | {method for method, _ in observed.secret_parameters}
        rules.entries += sorted(each for each in ported if not platform.is_platform(each.owner))
    for owner, names in _UNOBSERVED.items():
        cls = platform.get(owner)
        for name, descriptor in cls.methods if cls else ():
            named = any(
                sink.owner == owner and sink.covers(name, descriptor) for sink in rules.sinks
            )
            if name in names and not named:
                method = MethodName(owner, name, parameter_list(method_type(descriptor).parameters))
                rules.releases.append(Release(method, None, UNOBSERVED_REASON))
