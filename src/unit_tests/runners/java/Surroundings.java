package judge_runner;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/** What a test can change besides its classes. */
final class Surroundings {
    private static final String FOLDER = "folder";

    private final Properties properties = (Properties) System.getProperties().clone();
    private final Locale locale = Locale.getDefault();
    private final TimeZone zone = TimeZone.getDefault();
    private final Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
    private final Map<Path, String> files;

    Surroundings() throws IOException {
        files = filesIn(new File("").getAbsoluteFile(), new LinkedHashMap<>());
    }

    /** False if that cannot be done, so that the next test needs a new JVM. */
    boolean restore() throws InterruptedException {
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        TimeZone.setDefault(zone);
        Thread.interrupted();
        Thread[] alive = new Thread[Thread.activeCount() + 1];
        for (int index = Thread.enumerate(alive) - 1; index >= 0; index--) {
            // The common pool's workers are idle, unless they still have work.
            boolean isIdle = alive[index].isDaemon() && alive[index].getState() == Thread.State.WAITING;
            if (!threads.contains(alive[index]) && !isIdle) {
                alive[index].join(20);
                if (alive[index].isAlive()) {
                    return false;
                }
            }
        }
        try {
            Map<Path, String> now = filesIn(new File("").getAbsoluteFile(), new LinkedHashMap<>());
            for (Path path : now.keySet()) {
                if (!files.containsKey(path)) {
                    Files.delete(path);
                }
            }
            return now.entrySet().containsAll(files.entrySet());
        } catch (IOException cause) {
            return false;
        }
    }

    /** A folder comes after what it holds. */
    private static Map<Path, String> filesIn(File folder, Map<Path, String> found) throws IOException {
        File[] entries = folder.listFiles();
        if (entries == null) {
            throw new IOException("cannot list " + folder);
        }
        for (File entry : entries) {
            Path path = entry.toPath();
            BasicFileAttributes facts = Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
            if (facts.isDirectory()) {
                filesIn(entry, found);
            }
            found.put(path, facts.isDirectory() ? FOLDER : facts.size() + " " + facts.lastModifiedTime());
        }
        return found;
    }
}
