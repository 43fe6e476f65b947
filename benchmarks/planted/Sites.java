import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.util.*;

/** Finds every bug that can be planted in one source file. */
final class Sites extends TreePathScanner<Void, Void> {
    /** Public, and unknown to a compiler and an analysis alike. */
    private static final String SOMETIMES = "javacard.framework.JCSystem.getTransactionDepth() == 0";
    private static final int BLOCK = 16;

    private final Code code;
    private final SourcePositions positions;
    private final CompilationUnitTree unit;
    private final String text;
    private final List<Bug> bugs = new ArrayList<>();
    private final List<MethodInvocationTree> earlierCalls = new ArrayList<>();
    private boolean inConstructor;

    private Sites(Code code, SourcePositions positions, CompilationUnitTree unit, String text) {
        this.code = code;
        this.positions = positions;
        this.unit = unit;
        this.text = text;
    }

    static List<Bug> in(CompilationUnitTree unit, String text, Code code, Trees trees) {
        Sites sites = new Sites(code, trees.getSourcePositions(), unit, text);
        sites.scan(unit, null);
        return sites.bugs;
    }

    @Override
    public Void visitMethod(MethodTree method, Void none) {
        earlierCalls.clear();
        inConstructor = method.getName().contentEquals("<init>");
        return super.visitMethod(method, none);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree call, Void none) {
        List<? extends ExpressionTree> arguments = call.getArguments();
        if (code.is(call, "Cipher.doFinal", "Cipher.update")) {
            if (!code.decrypts(call, earlierCalls) && !Code.hasEffect(call)) {
                inEncryption(call);
            }
        } else if (code.is(call, "APDU.setOutgoingAndSend", "APDU.sendBytes", "APDU.sendBytesLong")) {
            int length = arguments.size() - 1;
            add(Bug.Kind.OFFSET_MOVED, call, with(call, Map.of(length - 1, " + 1")));
            add(Bug.Kind.REPLY_TOO_LONG, call, with(call, Map.of(length, " + " + BLOCK)));
        } else if (code.is(call, "Util.arrayFillNonAtomic", "Util.arrayFill")) {
            if (code.isZero(arguments.get(3)) && !inConstructor) {
                remove(Bug.Kind.WIPE_REMOVED);
                add(Bug.Kind.WIPE_HALVED, call, with(call, Map.of(2, " / 2")));
                add(Bug.Kind.OFFSET_MOVED, call, with(call, Map.of(1, " + 1", 2, " - 1")));
            }
        } else if (code.is(call, "OwnerPIN.reset", "PIN.reset")) {
            remove(Bug.Kind.FLAG_NOT_CLEARED);
        } else if (code.isCheck(call) && !(code.presentsPin(call) && isLast())) {
            // Without the whole of a VERIFY command, a card only stays locked.
            remove(Bug.Kind.CHECK_REMOVED);
        }
        earlierCalls.add(call);
        return super.visitMethodInvocation(call, none);
    }

    /** The test is still made, so a policy that names its call still fits the code. */
    @Override
    public Void visitIf(IfTree test, Void none) {
        StatementTree denial = code.denial(test);
        if (denial != null) {
            Tree condition = test.getCondition();
            String ignored = denial == test.getThenStatement() ? " && false)" : " || true)";
            add(Bug.Kind.CHECK_REMOVED, condition, "(" + condition + ignored);
            add(Bug.Kind.CHECK_INVERTED, condition, "(!" + condition + ")");
        }
        return super.visitIf(test, none);
    }

    @Override
    public Void visitAssignment(AssignmentTree assignment, Void none) {
        if (assignment.getExpression() instanceof LiteralTree value
                && Boolean.FALSE.equals(value.getValue())
                && code.isField(assignment.getVariable())
                && !inConstructor) {
            remove(Bug.Kind.FLAG_NOT_CLEARED);
        }
        return super.visitAssignment(assignment, none);
    }

    /** What is not encrypted is copied, as it would stay where it is if the call worked in place. */
    private void inEncryption(MethodInvocationTree call) {
        Object[] arguments = call.getArguments().toArray();
        String copy = String.format(
                "javacard.framework.Util.arrayCopyNonAtomic(%1$s, %2$s, %4$s, %5$s, %3$s)", arguments);
        String copied = "(short) (" + copy + " - " + operand(arguments[4]) + ")";
        boolean inPlace = arguments[0].toString().equals(arguments[3].toString())
                && arguments[1].toString().equals(arguments[4].toString());
        if (isStatement()) {
            Tree statement = getCurrentPath().getParentPath().getLeaf();
            String otherwise = inPlace ? "" : " else " + copy + ";";
            add(Bug.Kind.ENCRYPTION_DELETED, statement, inPlace ? ";" : copy + ";");
            add(Bug.Kind.ENCRYPTION_CONDITIONAL, statement,
                    "{ if (" + SOMETIMES + ") " + call + ";" + otherwise + " }");
        } else {
            String plain = inPlace ? "(short) (" + arguments[2] + ")" : copied;
            add(Bug.Kind.ENCRYPTION_DELETED, call, plain);
            add(Bug.Kind.ENCRYPTION_CONDITIONAL, call,
                    "(" + SOMETIMES + " ? " + call + " : " + plain + ")");
        }
        String length = inPlace ? operand(arguments[2]) : copied;
        String half = String.format("%s(%s, %s, (short) (%s / 2), %s, %s)", call.getMethodSelect(),
                arguments[0], arguments[1], length, arguments[3], arguments[4]);
        // The caller goes on to send as many bytes as before.
        add(Bug.Kind.ENCRYPTION_HALVED, call, isStatement() ? half : "(short) (2 * " + half + ")");
        if (inPlace) {
            add(Bug.Kind.OFFSET_MOVED, call, with(call, Map.of(1, " + 1", 4, " + 1")));
        }
    }

    /** The call, with an operation applied to some of its arguments of type short. */
    private static String with(MethodInvocationTree call, Map<Integer, String> operations) {
        StringJoiner arguments = new StringJoiner(", ", call.getMethodSelect() + "(", ")");
        for (int at = 0; at < call.getArguments().size(); at++) {
            Tree argument = call.getArguments().get(at);
            arguments.add(operations.containsKey(at)
                    ? "(short) (" + operand(argument) + operations.get(at) + ")"
                    : argument.toString());
        }
        return arguments.toString();
    }

    private static String operand(Object tree) {
        boolean isLoose = tree instanceof BinaryTree || tree instanceof ConditionalExpressionTree
                || tree instanceof AssignmentTree || tree instanceof CompoundAssignmentTree;
        return isLoose ? "(" + tree + ")" : tree.toString();
    }

    private boolean isStatement() {
        return getCurrentPath().getParentPath().getLeaf() instanceof ExpressionStatementTree;
    }

    /** Whether nothing follows the current expression's statement in its block or its case. */
    private boolean isLast() {
        TreePath statement = getCurrentPath().getParentPath();
        Tree around = statement.getParentPath().getLeaf();
        List<? extends Tree> all = around instanceof BlockTree block ? block.getStatements()
                : around instanceof CaseTree each ? each.getStatements() : null;
        int next = all == null ? 0 : all.indexOf(statement.getLeaf()) + 1;
        return all == null || next == all.size() || all.get(next) instanceof BreakTree
                || all.get(next) instanceof ReturnTree end && end.getExpression() == null;
    }

    private void remove(Bug.Kind kind) {
        if (isStatement()) {
            add(kind, getCurrentPath().getParentPath().getLeaf(), ";");
        }
    }

    private void add(Bug.Kind kind, Tree tree, String replacement) {
        int start = (int) positions.getStartPosition(unit, tree);
        int end = (int) positions.getEndPosition(unit, tree);
        if (end > start) { // Else javac made it up.
            bugs.add(new Bug(kind, unit.getSourceFile(), text, start, end, replacement.replace('\n', ' ')));
        }
    }
}
