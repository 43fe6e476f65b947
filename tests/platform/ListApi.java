import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/** Prints the supertypes and the callable methods, inherited ones too, of the classes named. */
public class ListApi {
    public static void main(String[] names) {
        for (String name : names) {
            try {
                list(Class.forName(name.replace('/', '.'), false, ListApi.class.getClassLoader()));
            } catch (ClassNotFoundException absent) {
                System.out.println("absent " + name);
            }
        }
    }

    static void list(Class<?> type) {
        Set<Class<?>> types = new LinkedHashSet<>();
        for (Class<?> each = type; each != null; each = each.getSuperclass()) {
            types.add(each);
        }
        for (Class<?> each : types.toArray(new Class<?>[0])) {
            addInterfaces(each, types);
        }
        System.out.print("class " + type.getModifiers());
        types.forEach(each -> System.out.print(" " + each.getName().replace('.', '/')));
        System.out.println();

        Set<String> seen = new HashSet<>();
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            print(constructor, "<init>", void.class, seen);
        }
        for (Class<?> each : types) {
            for (Method method : each.getDeclaredMethods()) {
                if (each == type || !each.isInterface() || !Modifier.isStatic(method.getModifiers())) {
                    print(method, method.getName(), method.getReturnType(), seen);
                }
            }
        }
    }

    static void addInterfaces(Class<?> type, Set<Class<?>> types) {
        for (Class<?> each : type.getInterfaces()) {
            types.add(each);
            addInterfaces(each, types);
        }
    }

    static void print(Executable method, String name, Class<?> result, Set<String> seen) {
        String key = name + " "
                + MethodType.methodType(result, method.getParameterTypes()).toMethodDescriptorString();
        if ((method.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0 && seen.add(key)) {
            System.out.println("method " + key + " " + method.getModifiers() + " " + isChecked(method));
        }
    }

    static boolean isChecked(Executable method) {
        for (Class<?> thrown : method.getExceptionTypes()) {
            if (Exception.class.isAssignableFrom(thrown)
                    && !RuntimeException.class.isAssignableFrom(thrown)) {
                return true;
            }
        }
        return false;
    }
}
