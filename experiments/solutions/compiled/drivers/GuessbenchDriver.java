package guessbench;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Paths;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

/** The driver for Java. Its protocol is described in driver_host.py. */
public class GuessbenchDriver {
    public static long calls;

    private static final int BROKEN_OFF = 113;
    private static final AtomicLong STEPS = new AtomicLong(); // a solution may use threads
    private static long mostSteps;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long STACK_BYTES = 256 << 20;

    /**
     * For a method, the arguments are its class, its name, its number of parameters, and a class
     * whose main is to run first (or ""). For a program that reads n, they are its class and n.
     */
    public static void main(String[] arguments) {
        Runnable work = arguments.length == 2 ? () -> runProgram(arguments) : () -> serve(arguments);
        new Thread(null, work, "solver", STACK_BYTES).start();
    }

    public static long step() {
        long steps = STEPS.incrementAndGet();
        if (steps > mostSteps && mostSteps > 0) Runtime.getRuntime().halt(BROKEN_OFF);
        return steps;
    }

    private static void runProgram(String[] arguments) {
        mostSteps = Long.parseLong(System.getenv("GUESSBENCH_MOST_STEPS"));
        Runnable report = () -> System.err.println("\nguessbench counted " + STEPS + " " + calls);
        Runtime.getRuntime().addShutdownHook(new Thread(report));
        try {
            runMain(Class.forName(arguments[0]), arguments[1]);
        } catch (Throwable error) {
            System.err.println(describe(error).replaceFirst("^(error|cannot) ", ""));
            System.exit(1);
        }
    }

    /** Run a class's main. From Java 25 on, it need not be static or take arguments. */
    private static void runMain(Class<?> owner, String n) throws Exception {
        Method main;
        try {
            main = owner.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException error) {
            main = owner.getDeclaredMethod("main");
        }
        main.setAccessible(true);
        Object self = null;
        if (!java.lang.reflect.Modifier.isStatic(main.getModifiers())) {
            java.lang.reflect.Constructor<?> maker = owner.getDeclaredConstructor();
            maker.setAccessible(true);
            self = maker.newInstance();
        }
        main.invoke(self, main.getParameterCount() == 0 ? new Object[0] : new Object[] {new String[] {n}});
    }

    private static class EndOfSetup extends Error {}

    private static boolean isSettingUp;

    public static void enter() {
        if (isSettingUp) throw new EndOfSetup();
    }

    private static void setUp(Class<?> owner, int n) throws Exception {
        isSettingUp = true;
        try {
            runMain(owner, Integer.toString(n));
        } catch (ReflectiveOperationException error) {
            if (!(error.getCause() instanceof EndOfSetup)) throw error;
        } finally {
            isSettingUp = false;
        }
    }

    private static void serve(String[] arguments) {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        PrintStream replies = System.out;
        System.setOut(new Silent());
        System.setErr(new Silent());
        ClassLoader[] warm = {null};
        requests.lines().forEach(request -> {
            String[] words = request.split(" ");
            STEPS.set(0);
            mostSteps = Long.parseLong(words[3]);
            try {
                if (warm[0] == null || words[0].equals("cold")) warm[0] = newLoader();
                replies.println(call(warm[0], arguments, Integer.parseInt(words[1]), Integer.parseInt(words[2])));
            } catch (Throwable error) {
                replies.println(describe(error));
            }
            if (words[0].equals("cold")) warm[0] = null;
        });
    }

    /** Make a loader that loads the solution's classes anew. Only the driver's class is shared. */
    private static ClassLoader newLoader() throws Exception {
        URL[] path = {Paths.get(System.getProperty("java.class.path")).toUri().toURL()};
        return new URLClassLoader(path, ClassLoader.getSystemClassLoader().getParent()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                return name.equals(GuessbenchDriver.class.getName()) ? GuessbenchDriver.class : super.findClass(name);
            }
        };
    }

    private static String call(ClassLoader loader, String[] arguments, int n, int loops) throws Exception {
        System.setIn(new ByteArrayInputStream((n + "\n").getBytes()));
        Class<?> owner = Class.forName(arguments[0], true, loader);
        Method method = find(owner, arguments[1], Integer.parseInt(arguments[2]));
        Class<?>[] types = method.getParameterTypes();
        Object[] ends = new Object[types.length];
        for (int i = 0; i < ends.length; i++) ends[i] = number(types[i], i == ends.length - 1 ? n : 1);
        STEPS.set(0);
        calls = 0;
        long queueStart = queueNanos(), cpuStart = THREADS.getCurrentThreadCpuTime(), start = System.nanoTime();
        if (!arguments[3].isEmpty()) setUp(Class.forName(arguments[3], true, loader), n);
        Object answer = null;
        for (int call = 0; call < loops; call++) {
            Object self = Modifier.isStatic(method.getModifiers()) ? null : make(owner, n, ends.length == 0);
            Object next = method.invoke(self, ends);
            if (call > 0 && !Objects.equals(next, answer)) return "differs";
            answer = next;
        }
        long nanos = System.nanoTime() - start, cpuNanos = THREADS.getCurrentThreadCpuTime() - cpuStart;
        long queued = queueNanos() - queueStart;
        String shown = answer instanceof Number || answer == null ? "" + answer : "a " + answer.getClass().getSimpleName();
        return "returned " + nanos / 1e9 + " " + cpuNanos / 1e9 + " " + queued / 1e9 + " " + STEPS + " " + calls + " " + shown;
    }

    /** Return the total time that this thread has waited for a core, or 0 if not on Linux. */
    private static long queueNanos() {
        try (FileInputStream file = new FileInputStream("/proc/thread-self/schedstat")) {
            byte[] line = new byte[100];
            return Long.parseLong(new String(line, 0, file.read(line)).split(" ")[1]);
        } catch (IOException error) {
            return 0;
        }
    }

    private static Method find(Class<?> owner, String name, int count) throws NoSuchMethodException {
        for (Method method : owner.getDeclaredMethods()) {
            boolean fits = method.getName().equals(name) && method.getParameterCount() == count;
            for (Class<?> type : method.getParameterTypes()) fits &= number(type, 0) != null;
            if (fits) {
                method.setAccessible(true);
                return method;
            }
        }
        throw new NoSuchMethodException(name);
    }

    private static Object number(Class<?> type, int n) {
        if (type == int.class || type == Integer.class) return n;
        return type == long.class || type == Long.class ? (Object) (long) n : null;
    }

    /**
     * Construct an object, passing n if needsN is set or no constructor works without it.
     * An inner class also gets an object of the class around it.
     */
    private static Object make(Class<?> type, int n, boolean needsN) throws Exception {
        Class<?> outer = Modifier.isStatic(type.getModifiers()) ? null : type.getEnclosingClass();
        int first = outer == null ? 0 : 1;
        for (int count = first + (needsN ? 1 : 0); count <= first + 1; count++) {
            for (Constructor<?> constructor : type.getDeclaredConstructors()) {
                Class<?>[] types = constructor.getParameterTypes();
                if (types.length != count || count > first && number(types[first], n) == null) continue;
                Object[] values = new Object[count];
                if (outer != null) values[0] = make(outer, n, false);
                if (count > first) values[first] = number(types[first], n);
                constructor.setAccessible(true);
                return constructor.newInstance(values);
            }
        }
        throw new NoSuchMethodException("a constructor of " + type.getSimpleName() + " that takes n or nothing");
    }

    private static String describe(Throwable error) {
        while (error.getCause() != null) error = error.getCause();
        if (error instanceof OutOfMemoryError) return "memory";
        String text = error.getClass().getSimpleName() + (error.getMessage() == null ? "" : ": " + error.getMessage());
        text = text.replaceAll("\\s", " ");
        for (StackTraceElement frame : error.getStackTrace()) {
            if ("Solution.java".equals(frame.getFileName())) return "error " + text + " (line " + frame.getLineNumber() + ")";
        }
        return (error instanceof ReflectiveOperationException ? "cannot we could not call it: " : "error ") + text;
    }

    /** A stream that discards the solution's debugging output, so that it costs almost no time. */
    private static class Silent extends PrintStream {
        Silent() {
            super(new OutputStream() {
                @Override
                public void write(int unused) {}

                @Override
                public void write(byte[] unused, int from, int length) {}
            });
        }
    }
}
