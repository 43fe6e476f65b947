import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Loads the class files that the prover is given, with calls to {@link Tracer} added. */
final class Probes extends ClassLoader implements Opcodes {
    private final Path folder;

    Probes(Path folder) {
        this.folder = folder;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        ClassReader reader;
        try {
            reader = new ClassReader(
                    Files.readAllBytes(folder.resolve(name.replace('.', '/') + ".class")));
        } catch (IOException missing) {
            throw new ClassNotFoundException(name, missing);
        }
        var writer = new ClassWriter(0);
        reader.accept(new ClassVisitor(ASM5, writer) {
            @Override
            public void visit(int version, int access, String self, String signature, String parent,
                    String[] interfaces) {
                // This version needs no stack maps, so none has to be computed.
                super.visit(V1_5, access, self, signature, traced(parent), interfaces);
            }

            @Override
            public MethodVisitor visitMethod(int access, String method, String type,
                    String signature, String[] thrown) {
                return new Code(super.visitMethod(access, method, type, signature, thrown), method);
            }
        }, ClassReader.SKIP_FRAMES | ClassReader.SKIP_DEBUG);
        byte[] bytes = writer.toByteArray();
        return defineClass(name, bytes, 0, bytes.length);
    }

    private static String traced(String type) {
        return type.equals("javacard/framework/OwnerPIN") ? "Tracer$Pin" : type;
    }

    private static final class Code extends MethodVisitor {
        private final String method;
        private final boolean isConstructor;
        private final Label start = new Label();

        Code(MethodVisitor next, String method) {
            super(ASM5, next);
            this.method = method;
            isConstructor = method.startsWith("<");
        }

        @Override
        public void visitCode() {
            mv.visitCode();
            if (!isConstructor) {
                step("enter " + method);
            }
            mv.visitLabel(start);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            if (!isConstructor) {
                var handler = new Label();
                mv.visitTryCatchBlock(start, handler, handler, null);
                mv.visitLabel(handler);
                step("throw " + method);
                mv.visitInsn(ATHROW);
            }
            mv.visitMaxs(stack + 2, locals);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode >= IRETURN && opcode <= RETURN && !isConstructor) {
                step("return " + method);
            } else if (opcode == BALOAD) {
                mv.visitInsn(DUP2);
                call("load", "(Ljava/lang/Object;I)V");
            }
            watchFlags(opcode == BASTORE, () -> mv.visitInsn(opcode));
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            mv.visitTypeInsn(opcode, opcode == NEW ? traced(type) : type);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String field, String type) {
            boolean isNumber = type.length() == 1;
            if (opcode == PUTFIELD && isNumber) {
                step("write " + field);
            } else if (opcode == PUTFIELD) {
                watchFlags(true, () -> report("put", "Ljava/lang/Object;", field));
            }
            mv.visitFieldInsn(opcode, owner, field, type);
            if (opcode == GETFIELD && isNumber) {
                report("read", "I", field);
            }
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String type,
                boolean onInterface) {
            if (name.equals("register")) {
                call(name, "(Ljavacard/framework/Applet;)V");
            } else if (name.equals("getBuffer")) {
                call(name, "(Ljavacard/framework/APDU;)[B");
            } else {
                String target = opcode == INVOKESPECIAL ? traced(owner) : owner;
                watchFlags(owner.equals("javacard/framework/Util"),
                        () -> mv.visitMethodInsn(opcode, target, name, type, onInterface));
            }
        }

        private void watchFlags(boolean mayStore, Runnable instruction) {
            if (mayStore) {
                call("beforeStore", "()V");
            }
            instruction.run();
            if (mayStore) {
                call("afterStore", "()V");
            }
        }

        /** Passes a copy of the value on top of the stack. */
        private void report(String hook, String type, String field) {
            mv.visitInsn(DUP);
            mv.visitLdcInsn(field);
            call(hook, "(" + type + "Ljava/lang/String;)V");
        }

        private void step(String step) {
            mv.visitLdcInsn(step);
            call("step", "(Ljava/lang/String;)V");
        }

        private void call(String hook, String type) {
            mv.visitMethodInsn(INVOKESTATIC, "Tracer", hook, type, false);
        }
    }
}
