import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.util.*;
import java.util.function.Predicate;
import javax.lang.model.element.*;

/** Questions about attributed source code: what a call means to a card, and what is a check. */
final class Code {
    private static final Set<Integer> DENIALS = Set.of(0x6982, 0x6983);
    private static final int CONDITIONS_NOT_SATISFIED = 0x6985;

    private final Trees trees;
    private final Map<Tree, Element> elements = new IdentityHashMap<>();
    private final Map<Element, Set<String>> modes = new HashMap<>();

    Code(Trees trees, Iterable<? extends CompilationUnitTree> units) {
        this.trees = trees;
        for (CompilationUnitTree unit : units) {
            new TreePathScanner<Void, Void>() {
                @Override
                public Void scan(Tree tree, Void none) {
                    if (tree != null) {
                        elements.put(tree, trees.getElement(new TreePath(getCurrentPath(), tree)));
                    }
                    return super.scan(tree, none);
                }
            }.scan(new TreePath(unit), null);
            for (MethodInvocationTree init : calls(unit, "Cipher.init")) {
                modes.computeIfAbsent(receiver(init), cipher -> new HashSet<>()).add(mode(init));
            }
        }
    }

    /** Whether it calls one of these methods of the card's API, each given as {@code Class.name}. */
    boolean is(Tree tree, String... methods) {
        if (!(tree instanceof MethodInvocationTree)
                || !(elements.get(tree) instanceof ExecutableElement method)) {
            return false;
        }
        TypeElement owner = (TypeElement) method.getEnclosingElement();
        return owner.getQualifiedName().toString().startsWith("javacard")
                && List.of(methods).contains(owner.getSimpleName() + "." + method.getSimpleName());
    }

    /** Goes by the cipher's last `init` among the earlier calls, or else by all of its `init`s. */
    boolean decrypts(MethodInvocationTree call, List<MethodInvocationTree> earlier) {
        Set<String> known = modes.getOrDefault(receiver(call), Set.of());
        for (MethodInvocationTree each : earlier) {
            if (is(each, "Cipher.init") && Objects.equals(receiver(each), receiver(call))) {
                known = Set.of(mode(each));
            }
        }
        return known.equals(Set.of("MODE_DECRYPT"));
    }

    /** The branch by which an `if` denies access, or null if it is no such check. */
    StatementTree denial(IfTree test) {
        for (StatementTree branch : Arrays.asList(test.getThenStatement(), test.getElseStatement())) {
            if (branch != null && isThrow(last(branch)) && isAboutAccess(test.getCondition(), branch)) {
                return branch;
            }
        }
        return null;
    }

    /** A call such as `require(pin.isValidated(), status)`, or of a method that only checks. */
    boolean isCheck(MethodInvocationTree call) {
        return isCheck(call, new HashSet<>());
    }

    /** Whether a check presents a PIN, where others only ask if that was done. */
    boolean presentsPin(MethodInvocationTree check) {
        return presentsPin(check, new HashSet<>());
    }

    boolean isField(Tree tree) {
        Tree holder = tree instanceof ArrayAccessTree cell ? cell.getExpression() : tree;
        return elements.get(holder) != null && elements.get(holder).getKind() == ElementKind.FIELD;
    }

    boolean isZero(Tree tree) {
        return Objects.equals(constant(tree), 0);
    }

    /** Whether it would do something twice if it were written twice. */
    static boolean hasEffect(Tree tree) {
        return any(tree, each -> each instanceof AssignmentTree
                || each instanceof CompoundAssignmentTree
                || each.getKind().name().endsWith("CREMENT"));
    }

    private boolean isCheck(MethodInvocationTree call, Set<Element> seen) {
        if (!(elements.get(call) instanceof ExecutableElement callee) || !seen.add(callee)) {
            return false;
        }
        MethodTree method = trees.getTree(callee);
        if (method == null || method.getBody() == null) {
            return false;
        }
        List<? extends StatementTree> body = method.getBody().getStatements();
        if (body.size() == 1 && body.get(0) instanceof IfTree test
                && isThrow(last(test.getThenStatement())) && isAboutAccess(call, call)) {
            return true;
        }
        return !body.isEmpty() && body.stream().allMatch(each ->
                each instanceof IfTree test && denial(test) != null
                        || each instanceof ExpressionStatementTree statement
                                && statement.getExpression() instanceof MethodInvocationTree inner
                                && isCheck(inner, new HashSet<>(seen)));
    }

    private boolean presentsPin(Tree root, Set<Element> seen) {
        return root != null && any(root, each -> is(each, "PIN.check", "OwnerPIN.check")
                || each instanceof MethodInvocationTree
                        && elements.get(each) instanceof ExecutableElement callee
                        && seen.add(callee)
                        && presentsPin(trees.getTree(callee), seen));
    }

    /** It tests a PIN or a signature, or its status says so. 6985 counts after a flag's test. */
    private boolean isAboutAccess(Tree condition, Tree refusal) {
        return any(condition, each -> is(each, "PIN.check", "OwnerPIN.check", "PIN.isValidated",
                        "OwnerPIN.isValidated", "Signature.verify"))
                || any(refusal, each -> constant(each) != null && DENIALS.contains(constant(each)))
                || any(condition, this::isFlag)
                        && any(refusal, each -> Objects.equals(constant(each), CONDITIONS_NOT_SATISFIED));
    }

    private boolean isFlag(Tree tree) {
        return isField(tree) && elements.get(tree) != null
                && elements.get(tree).asType().toString().startsWith("boolean");
    }

    private boolean isThrow(StatementTree statement) {
        return statement instanceof ThrowTree
                || statement instanceof ExpressionStatementTree each
                        && is(each.getExpression(), "ISOException.throwIt");
    }

    private static StatementTree last(StatementTree statement) {
        return statement instanceof BlockTree block && !block.getStatements().isEmpty()
                ? block.getStatements().get(block.getStatements().size() - 1)
                : statement;
    }

    private Integer constant(Tree tree) {
        if (tree instanceof TypeCastTree cast) {
            return constant(cast.getExpression());
        }
        Object value = tree instanceof LiteralTree literal ? literal.getValue()
                : elements.get(tree) instanceof VariableElement field ? field.getConstantValue() : null;
        return value instanceof Number number ? number.intValue() : null;
    }

    private Element receiver(MethodInvocationTree call) {
        return call.getMethodSelect() instanceof MemberSelectTree select
                ? elements.get(select.getExpression())
                : null;
    }

    private static String mode(MethodInvocationTree init) {
        return init.getArguments().get(1).toString().replaceFirst(".*\\.", "");
    }

    private List<MethodInvocationTree> calls(Tree root, String method) {
        return all(root).stream()
                .filter(each -> is(each, method))
                .map(MethodInvocationTree.class::cast)
                .toList();
    }

    private static boolean any(Tree root, Predicate<Tree> test) {
        return all(root).stream().anyMatch(test);
    }

    private static List<Tree> all(Tree root) {
        List<Tree> found = new ArrayList<>();
        new TreeScanner<Void, Void>() {
            @Override
            public Void scan(Tree tree, Void none) {
                if (tree != null) {
                    found.add(tree);
                }
                return super.scan(tree, none);
            }
        }.scan(root, null);
        return found;
    }
}
