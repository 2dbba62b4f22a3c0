package judge_runner;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists the jury's tests, or runs those that the judge names one after another. */
public final class Main {
    /** A class in a test's own package would win over one of these that is imported with a star. */
    private static final String[] JUNIT_NAMES = {"Assert", "Assertions", "MatcherAssert", "TestCase"};

    private final Job job = new Job();
    /** By name, which a test's selector starts with. */
    private final Map<String, Engine> engines = new HashMap<>();

    private Main() throws IOException, ReflectiveOperationException {
        for (String[] record : job.all("engine")) {
            Class<?> type = Class.forName("judge_runner.".concat(record[1]));
            engines.put(record[1], (Engine) type.getDeclaredConstructor().newInstance());
        }
        for (String[] record : job.all("S")) {
            if (!record[1].endsWith(".class")) {
                continue;
            }
            byte[] bytes = new byte[record[2].length() / 2];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = (byte) Integer.parseInt(record[2], 2 * at, 2 * at + 2, 16);
            }
            Loader.CLASSES.put(record[1].replaceFirst("\\.class$", "").replace('/', '.'), bytes);
        }
        Loader.runsDisabled = job.has("run_disabled");
    }

    public static void main(String[] args) throws Exception {
        Main main = new Main();
        if (main.job.all("T").isEmpty()) {
            main.list();
        } else {
            main.run();
        }
        // Threads and shutdown hooks that the submission left behind are no part of a test.
        Runtime.getRuntime().halt(0);
    }

    private ClassLoader freshLoader() {
        job.renewStreams();
        ClassLoader loader = new Loader();
        Thread.currentThread().setContextClassLoader(loader);
        return loader;
    }

    private void list() throws ClassNotFoundException {
        for (String[] record : job.all("class")) {
            for (Map.Entry<String, Engine> engine : engines.entrySet()) {
                Class<?> type = Class.forName(record[1], false, freshLoader());
                engine.getValue().list(type, (className, name, method, selector, isDisabled) -> job.emit(
                        "F", className + "." + name, record[2], engine.getKey() + " " + selector,
                        Engine.weight(method), isDisabled ? 1 : 0));
            }
        }
        job.emit("D", "");
    }

    private void run() throws Exception {
        engines.values().forEach(Engine::warmUp);
        String hiding = classThatHidesJUnit();
        Surroundings surroundings = new Surroundings();
        List<String[]> tests = job.all("T");
        for (int index = 0; index < tests.size(); index++) {
            String[] selector = tests.get(index)[2].split(" ", 2);
            Report report = new Report(job);
            Duration cpu = cpuTime();
            long started = System.nanoTime();
            job.emit("T", index);
            try {
                if (hiding != null) {
                    report.problem("error", "its class " + hiding + " would hide JUnit's: rename it");
                } else {
                    engines.get(selector[0]).run(freshLoader(), selector[1], report);
                }
            } catch (Throwable error) {
                report.threw("", error);
            }
            report.emit(index);
            double seconds = cpuTime().minus(cpu).toNanos() / 1e9;
            job.emit("E", index, 0, seconds, (System.nanoTime() - started) / 1e9, residentBytes());
            if (!surroundings.restore()) {
                break;
            }
        }
    }

    private String classThatHidesJUnit() {
        for (String test : Loader.CLASSES.keySet()) {
            for (String name : JUNIT_NAMES) {
                String own = test.substring(0, test.lastIndexOf('.') + 1).concat(name);
                if (!Loader.CLASSES.containsKey(own) && !job.isJurys(own) && ClassLoader.getSystemResource(own.replace('.', '/').concat(".class")) != null) {
                    return name;
                }
            }
        }
        return null;
    }

    private static Duration cpuTime() {
        return ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    }

    private static long residentBytes() {
        try {
            String status = Files.readString(Path.of("/proc/self/status"));
            int start = status.indexOf("VmRSS:") + "VmRSS:".length();
            return Long.parseLong(status.substring(start, status.indexOf("kB", start)).trim()) << 10;
        } catch (IOException notLinux) {
            return Runtime.getRuntime().totalMemory();
        }
    }
}
