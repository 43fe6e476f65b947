"""Random programs about new objects: their classes, constructors, and stores that are read back.

The code is mostly straight and has few variables, so that an exact fact often decides the verdict,
and an alias, a call or a loop often makes one false.
"""

import random

from soundness.generated.project import LIBRARY, Project, block, fill, source_file

_PUBLIC = {"int": ["1", "x", "x"], "test": ["x > 1", "x > 1", "Main.secret > 0"]}
_STEERING = [
    "if ($test) {\n$block}",
    "for (int i# = 0; i# < 2; i#++) {\n$block}",
    "try {\n$block\nx = 6 / x;\n$block} catch (RuntimeException e#) {\n$block}",
]
_THEMES = {
    "classes": {
        "start": ["Port p = $made, q = $made;"],
        "made": [
            *("new Quiet()", "new Quiet()", "new Loud()", "new Heir()", "new Plain()"),
            *("v -> 0", "v -> v", "v -> Main.secret", "v -> Kit.put(v)", "new Quiet()::pass"),
        ],
        "local": ["p", "q"],
        "port": ["$local", "$local", "((Port) $made)", "($test ? $local : $local)"],
        "taint": ["$port.pass(Main.secret);", "if (Main.secret > 0) $port.pass(1);"],
        "output": ["Kit.put($port.pass($int));"],
        "statement": [
            *("$local = $made;", "$local = $port;", "$local = $test ? $local : null;"),
            *("$taint", "$output", "Kit.hook = $port;", "$local = Kit.hook;"),
        ],
    },
    "elements": {
        "start": ["int[] a = new int[3], b = $other;\nint i = x & 1;\nNode n = new Node();"],
        "other": ["a", "new int[3]", "new int[3]", "Kit.cells", "$test ? a : new int[3]"],
        "array": ["a", "a", "a", "b", "n.data"],
        "place": ["$array[$index]"],
        "index": ["0", "0", "1", "1", "2", "i", "i"],
        "taint": ["$place = Main.secret;", "$array[Main.secret & 1] = 1;"],
        "output": ["Kit.put($place);"],
        "statement": [
            *("$place = $int;", "$place = $int;", "$place = $place;", "$taint", "$output"),
            *("b = $array;", "n.data = $array;", "i ^= 1;", "if (i == 0) i++;", "i++;\ni &= 1;"),
            *("Kit.fill($array, Main.secret);", "i = $place & 1;"),
        ],
    },
    "fields": {
        "start": ["Node n = new Node(), m = $made;"],
        "made": ["new Node()", "new Twig()", "new Node(n)", "new Node(n, $any)", "n"],
        "any": ["$int", "Main.secret"],
        "node": ["n", "n", "m", "m", "$node.next"],
        "place": ["$node.value", "$node.value", "$node.other"],
        "taint": [
            *("$place = Main.secret;", "$place = Main.secret;"),
            *("if (Main.secret > 0) $place = 2;", "m = new Node($node, Main.secret);"),
        ],
        "output": ["Kit.put($place);", "$place = $int;\nKit.put($place);"],
        "statement": [
            *("$place = $int;", "$place = $place;", "$taint", "$output", "m = $made;"),
            *("$node.next = $made;", "$node.next = new Node();", "$node.next = $node;"),
            *("if (m instanceof Twig) ((Twig) m).value = $any;", "$node.set($any);"),
        ],
    },
    "constructors": {
        "start": ["Node n = new Node(), m = new Node(n, $any), k = new Node();"],
        "any": ["$int", "Main.secret", "Main.secret"],
        "node": ["n", "m", "k", "k", "$node.next"],
        "taint": ["m.next = $node;", "m.next = k;"],
        "output": ["Kit.put($node.value);", "Kit.put(k.value);"],
        "statement": ["$node.next = $node;", "m = new Node($node, $any);", "$output"],
    },
}
_IN_CONSTRUCTOR = {
    "node": ["this", "this", "from", "from", "$node.next", "Kit.head"],
    "statement": [
        *("next = from;", "$node.next = $node;", "$node.value = v;", "$node.value = v;"),
        *("value = v;", "next = new Node();", "from = $node;"),
    ],
}
_KIT = [
    "public static int[] cells = new int[3];",
    "public static Node head = new Node();",
    "public static Port hook = new Plain();",
    "public static int put(int x) {\nSystem.out.println(x);\nreturn 0;\n}",
    "public static void fill(int[] a, int x) {\na[0] = x;\n}",
]
_PASS = "public int pass(int v) {\n%s\n}"


def generate(seed):
    chance = random.Random(seed)
    statements = (
        ("secret @.app.Main.secret;", "int secret;"),
        ("entry @.app.Main.run;", ""),
        ("sink @.lib.Kit.put;", "int put(int x)"),
    )
    files = block([_main(chance), *_library(chance)])
    return Project(f"fresh{seed}", files, statements, chance.random() < 0.2, chance.random() < 0.5)


def _main(chance):
    rules = _PUBLIC | chance.choice(list(_THEMES.values()))
    rules["statement"] = rules["statement"] * 2 + _STEERING
    kinds = ["$statement"] * chance.randint(0, 3)
    kinds.insert(chance.randint(0, len(kinds)), "$taint")
    lines = block(fill(chance, rules, kind) for kind in (*kinds, "$output"))
    start = fill(chance, rules, "public static int run(int x) {\n$start\n")
    run = start._replace(parts=(*start.parts, lines, "return 0;\n}"))
    return source_file("app", "public class Main", ["public static int secret;", run], ["@.lib.*"])


def _library(chance):
    node = [
        "public int value, other;\npublic int[] data;\npublic Node next;",
        "public Node() {\nnext = this;\ndata = new int[3];\n}",
        "public Node(Node from) {\nnext = from;\n}",
        "public void set(int v) {\nvalue = v;\n}",
        fill(chance, _IN_CONSTRUCTOR, "public Node(Node from, int v) {\n$block$block}"),
    ]
    classes = {
        "class Kit": _KIT,
        "class Node": node,
        "class Twig extends Node": [],
        "interface Port": ["int pass(int v);"],
        "class Quiet implements Port": ["int held;", _PASS % "held = v;\nreturn 0;"],
        "class Loud extends Quiet": [_PASS % "return Kit.put(v);"],
        "class Heir extends Loud": [],
        "interface Usual extends Port": ["default int pass(int v) {\nreturn 1;\n}"],
        "class Plain implements Usual": [],
    }
    return [source_file(LIBRARY, f"public {name}", members) for name, members in classes.items()]
