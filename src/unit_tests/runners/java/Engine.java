package judge_runner;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;

/** One version of JUnit. */
interface Engine {
    /** Takes the tests that an engine finds. */
    interface Found {
        /** The method is null where it is not known. */
        void add(String className, String methodName, Method method, String selector, boolean isDisabled);
    }

    /** Loads the framework's own classes, so that the first test does not pay for them. */
    void warmUp();

    /** Runs the class's tests, since only that shows their sets and their assumptions. */
    void list(Class<?> type, Found found);

    void run(ClassLoader loader, String selector, Report report) throws ClassNotFoundException;

    /** That of Gradescope's `@GradedTest`, or an empty text. */
    static Object weight(Method method) {
        for (Annotation mark : method == null ? new Annotation[0] : method.getAnnotations()) {
            if (mark.annotationType().getSimpleName().equals("GradedTest")) {
                try {
                    Method score = mark.annotationType().getMethod("max_score");
                    score.setAccessible(true);
                    return score.invoke(mark);
                } catch (ReflectiveOperationException unweighted) {
                    return 1;
                }
            }
        }
        return "";
    }
}
