package judge_runner;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.Assert;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/**
 * A selector is a class, a method, and which of its sets is meant. The last set answers for any more
 * that come from the submission's values.
 */
final class JUnit4 implements Engine {
    public static final class WarmUp {
        @Test
        public void compare() {
            Assert.assertEquals(1, 1);
        }
    }

    @Override
    public void warmUp() {
        new JUnitCore().run(WarmUp.class);
    }

    @Override
    public void list(Class<?> type, Found found) {
        if (Modifier.isAbstract(type.getModifiers())) {
            return;
        }
        Map<String, Method> methods = new HashMap<>();
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                methods.putIfAbsent(method.getName(), method);
            }
        }
        List<Description> tests = testsOf(type);
        if (tests.isEmpty()) {
            // JUnit describes no tests of a class that is ignored, or that it cannot set up.
            methods.forEach((name, method) -> {
                if (method.isAnnotationPresent(Test.class)) {
                    boolean isIgnored = type.isAnnotationPresent(Ignore.class) || method.isAnnotationPresent(Ignore.class);
                    found.add(type.getName(), name, method, type.getName() + " " + name + " 0 last", isIgnored);
                }
            });
            return;
        }
        Set<Description> skipped = new HashSet<>();
        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            @Override
            public void testAssumptionFailure(Failure failure) {
                testIgnored(failure.getDescription());
            }

            @Override
            public void testIgnored(Description test) {
                skipped.add(test);
                test.getChildren().forEach(this::testIgnored);
            }
        });
        core.run(type);
        Map<String, Integer> counts = new HashMap<>();
        for (Description test : tests) {
            String name = nameOf(test);
            int count = counts.merge(name, 1, Integer::sum);
            boolean isLast = count == tests.stream().filter(it -> nameOf(it).equals(name)).count();
            String selector = type.getName() + " " + name + " " + (count - 1) + (isLast ? " last" : "");
            found.add(type.getName(), name, methods.get(name), selector, skipped.contains(test));
        }
    }

    @Override
    public void run(ClassLoader loader, String selector, Report report) throws ClassNotFoundException {
        String[] parts = selector.split(" ");
        Request request = Request.aClass(Class.forName(parts[0], false, loader));
        request = Request.runner(request.getRunner());
        List<Description> tests = leaves(request.getRunner().getDescription(), parts[0], new ArrayList<>());
        // A class with no tests is run whole, which reports why it has none.
        if (!tests.isEmpty()) {
            tests.removeIf(test -> !nameOf(test).equals(parts[1]));
            int set = Integer.parseInt(parts[2]);
            if (set >= tests.size()) {
                return;
            }
            request = request.filterWith(only(tests.subList(set, parts.length > 3 ? tests.size() : set + 1)));
        }
        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            @Override
            public void testFinished(Description test) {
                report.passed();
            }

            @Override
            public void testFailure(Failure failure) {
                String name = String.valueOf(failure.getDescription().getMethodName());
                report.threw(name.contains("[") ? name.substring(name.indexOf('[')) : "", failure.getException());
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                report.problem("skipped", failure.getMessage());
            }

            @Override
            public void testIgnored(Description test) {
                report.problem("skipped", "it is marked @Ignore");
            }
        });
        // JUnit drops a listener that throws, as the submission's own exception may make it do.
        if (!core.run(request).wasSuccessful()) {
            report.problem("error", "JUnit reports a failure");
        }
    }

    private static Filter only(List<Description> tests) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return tests.contains(test) || test.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return tests.toString();
            }
        };
    }

    private static List<Description> testsOf(Class<?> type) {
        return leaves(Request.aClass(type).getRunner().getDescription(), type.getName(), new ArrayList<>());
    }

    /** A suite's tests are those of other classes, and are listed with them. */
    private static List<Description> leaves(Description test, String className, List<Description> found) {
        boolean isOwn = test.isTest() && test.getMethodName() != null && test.getClassName().equals(className);
        // JUnit stands such a test in for a class that has none, or that it cannot run.
        if (isOwn && !test.getMethodName().equals("initializationError")) {
            found.add(test);
        }
        test.getChildren().forEach(child -> leaves(child, className, found));
        return found;
    }

    private static String nameOf(Description test) {
        return test.getMethodName().split("[\\[( ]")[0];
    }
}
