"""Names of classes and methods. A class's internal name has slashes, as in `java/lang/Object`."""

OBJECT = "java/lang/Object"
STRING = "java/lang/String"
CLONEABLE = "java/lang/Cloneable"
THROWABLE = "java/lang/Throwable"
EXCEPTION = "java/lang/Exception"
RUNTIME_EXCEPTION = "java/lang/RuntimeException"
STATUS_WORD = "javacard/framework/ISOException"
NUMBER_PACKAGES = ("java/util/concurrent/atomic/", "java/math/")
"""Their subclasses of Number implement `intValue` and its like by calling other methods."""
SECURITY_PACKAGE = "javacard/security/"
CARD_PACKAGES = ("javacard/", "javacardx/", "org/globalplatform/")

CONSTRUCTOR = "<init>"
INITIALISER = "<clinit>"


def java_name(internal: str) -> str:
    """A class name with dots: `java/lang/Object` gives `java.lang.Object`."""
    return internal.replace("/", ".")


def package_of(class_name: str) -> str:
    """With its final slash; empty for the default package."""
    return class_name[: class_name.rfind("/") + 1]
