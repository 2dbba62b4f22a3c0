package judge_runner;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * A selector is JUnit's unique id. A `+` after it marks the last set of a test, which answers for any
 * more that come from the submission's values.
 */
final class JUnit5 implements Engine {
    private static final String SET = ".*:#[0-9]+]";
    private static final int SETS_AT_ONCE = 32;

    private final Launcher launcher = LauncherFactory.create();

    static final class WarmUp {
        @Test
        void compare() {
            Assertions.assertEquals(1, 1);
        }
    }

    @Override
    public void warmUp() {
        execute(List.of(DiscoverySelectors.selectClass(WarmUp.class)), new TestExecutionListener() {});
    }

    @Override
    public void list(Class<?> type, Found found) {
        // An inner class is reached through the classes that have or inherit it.
        if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
            return;
        }
        execute(List.of(DiscoverySelectors.selectClass(type)), new TestExecutionListener() {
            private final Set<TestIdentifier> skipped = new HashSet<>();
            private final Set<TestIdentifier> failed = new HashSet<>();

            @Override
            public synchronized void executionSkipped(TestIdentifier test, String reason) {
                skipped.add(test);
            }

            @Override
            public synchronized void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
                    (result.getStatus() == TestExecutionResult.Status.ABORTED ? skipped : failed).add(test);
                }
            }

            @Override
            public void testPlanExecutionFinished(TestPlan plan) {
                plan.getRoots().forEach(root -> add(plan, root, null, false));
            }

            private void add(TestPlan plan, TestIdentifier test, MethodSource method, boolean isSkipped) {
                if (method == null && test.getSource().orElse(null) instanceof MethodSource) {
                    method = (MethodSource) test.getSource().get();
                }
                isSkipped |= skipped.contains(test);
                List<TestIdentifier> children = new ArrayList<>(plan.getChildren(test));
                // A method whose sets cannot all be made is one test, which passes if they all do.
                if (method != null && (children.isEmpty() || failed.contains(test))) {
                    Method declared = method.getJavaMethod();
                    String id = test.getUniqueId();
                    boolean isLast = id.matches(SET) && plan.getChildren(plan.getParent(test).get()).size() == numberOf(id);
                    found.add(method.getClassName(), method.getMethodName(), declared, isLast ? id + "+" : id, isSkipped);
                    return;
                }
                for (TestIdentifier child : children) {
                    add(plan, child, method, isSkipped);
                }
            }
        });
    }

    @Override
    public void run(ClassLoader loader, String selector, Report report) {
        if (!selector.endsWith("+")) {
            runAll(List.of(selector), report);
            return;
        }
        // They are asked for together, as each request sets the class up again.
        String id = selector.substring(0, selector.length() - 1);
        List<String> ids = new ArrayList<>();
        int number = numberOf(id);
        do {
            ids.clear();
            while (ids.size() < SETS_AT_ONCE) {
                ids.add(id.substring(0, id.lastIndexOf('#') + 1) + number++ + "]");
            }
        } while (runAll(ids, report));
    }

    private static int numberOf(String id) {
        return Integer.parseInt(id, id.lastIndexOf('#') + 1, id.length() - 1, 10);
    }

    /** Says whether the last of them exists and has passed. */
    private boolean runAll(List<String> ids, Report report) {
        boolean[] hasPassed = {false};
        List<DiscoverySelector> selectors = new ArrayList<>();
        ids.forEach(id -> selectors.add(DiscoverySelectors.selectUniqueId(id)));
        execute(selectors, new TestExecutionListener() {
            @Override
            public void executionSkipped(TestIdentifier test, String reason) {
                report.problem("skipped", reason);
            }

            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
                    if (test.isTest()) {
                        report.passed();
                        hasPassed[0] |= test.getUniqueId().equals(ids.get(ids.size() - 1));
                    }
                    return;
                }
                try {
                    Throwable error = result.getThrowable().get();
                    if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                        report.problem("skipped", error.getMessage());
                    } else {
                        report.threw(test.getUniqueId().contains(":#") ? test.getDisplayName() : "", error);
                    }
                } finally {
                    report.problem("error", "JUnit reports a failure");
                }
            }
        });
        return hasPassed[0];
    }

    private void execute(List<DiscoverySelector> selectors, TestExecutionListener listener) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request().selectors(selectors);
        launcher.execute(request.filters(EngineFilter.includeEngines("junit-jupiter")).build(), listener);
    }
}
