package judge_runner;

/** What came of a test. The first problem decides. */
final class Report {
    private static final int LONGEST_MESSAGE = 4000;
    private static final int MOST_FRAMES = 50;

    private final Job job;
    private boolean hasPassed;
    private String outcome;
    private String message = "the framework does not find this test with the submission";
    private final StringBuilder frames = new StringBuilder();

    Report(Job job) {
        this.job = job;
    }

    synchronized void passed() {
        hasPassed = true;
    }

    synchronized void problem(String outcome, String message) {
        if (this.outcome == null) {
            this.outcome = outcome;
            this.message = message == null ? "" : message;
        }
    }

    /** The label tells the sets of a parametrised test apart. */
    synchronized void threw(String label, Throwable error) {
        if (error instanceof OutOfMemoryError) {
            // The judge knows a full heap by this message.
            error.printStackTrace(job.errors);
            Runtime.getRuntime().halt(1);
        }
        if (error instanceof ExceptionInInitializerError && error.getCause() != null) {
            error = error.getCause();
        }
        if (outcome != null) {
            return;
        }
        // The submission's own exception may throw when it is asked for its message.
        problem("error", "JUnit reports a failure");
        int count = 0;
        for (StackTraceElement frame : error.getStackTrace()) {
            String name = frame.getClassName();
            if (frame.getModuleName() == null && !Loader.isShared(name) && count++ < MOST_FRAMES) {
                frames.append(frame.getFileName()).append(':').append(frame.getLineNumber()).append('\n');
            }
        }
        String text = error instanceof AssertionError ? error.getMessage() : error.toString();
        outcome = error instanceof AssertionError ? "failed" : "error";
        message = (label + " " + (text == null ? "an assertion failed" : text)).trim();
    }

    synchronized void emit(int index) {
        if (outcome == null && hasPassed) {
            job.emit("R", index, "passed", "", "", "");
        } else {
            String start = message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
            job.emit("R", index, outcome == null ? "error" : outcome, start, frames, "");
        }
    }
}
