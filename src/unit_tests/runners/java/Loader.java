package judge_runner;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads the tests and the submission afresh, so that no static field outlives a test. */
final class Loader extends ClassLoader {
    /** The frameworks, which are loaded once. */
    private static final String[] SHARED = {
        "judge_runner.", "junit.", "org.junit.", "org.opentest4j.", "org.apiguardian.", "org.hamcrest.",
        "org.assertj.", "org.mockito.", "net.bytebuddy.", "org.objenesis.", "com.univocity.",
    };
    private static final String[] DISABLING = {"Lorg/junit/Ignore;", "Lorg/junit/jupiter/api/Disabled;"};
    /** The end of a `Code` attribute's header for one argument, and the code of `return true`. */
    private static final String RETURNS_TRUE = "\0\1\0\2\0\0\0\2\4\u00ac";

    /** By class name. It starts with the tests, whose files are empty. */
    static final Map<String, byte[]> CLASSES = new ConcurrentHashMap<>();

    static boolean runsDisabled;

    Loader() {
        super(Loader.class.getClassLoader());
    }

    static boolean isShared(String name) {
        for (String prefix : SHARED) {
            if (name.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        Class<?> found = findLoadedClass(name);
        if (found != null) {
            return found;
        }
        byte[] bytes = isShared(name) || name.startsWith("java.") ? null : CLASSES.computeIfAbsent(name, Loader::read);
        if (bytes == null) {
            return getParent().loadClass(name);
        }
        if (runsDisabled) {
            // The JVM drops an annotation whose class it cannot find.
            String text = new String(bytes, StandardCharsets.ISO_8859_1);
            for (String mark : DISABLING) {
                text = text.replace(mark, mark.replace("junit", "JUNIT"));
            }
            bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        }
        return defineClass(name, bytes, 0, bytes.length, Loader.class.getProtectionDomain());
    }

    /** Null for a class of the JDK's, or one that does not exist. */
    private static byte[] read(String name) {
        String file = name.replace('.', '/') + ".class";
        if (getPlatformClassLoader().getResource(file) != null) {
            return null;
        }
        try (InputStream stream = getSystemResourceAsStream(file)) {
            return stream == null ? null : withHonestEquals(stream.readAllBytes());
        } catch (IOException cause) {
            return null;
        }
    }

    /** Renames an `equals` that only returns true, so that the class inherits its parent's. */
    private static byte[] withHonestEquals(byte[] bytes) {
        String text = new String(bytes, StandardCharsets.ISO_8859_1);
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        // A method's name, type and count of attributes, then its code's name and length.
        int header = 12;
        for (int at = text.indexOf(RETURNS_TRUE); at > header; at = text.indexOf(RETURNS_TRUE, at + 1)) {
            if (constant(buffer, buffer.getChar(at - header)).equals("equals")) {
                buffer.putChar(at - header, buffer.getChar(at - 6));
            }
        }
        return bytes;
    }

    /** The text at an index of the constant pool; see section 4.4 of the JVM's specification. */
    private static String constant(ByteBuffer file, int wanted) {
        int[] sizes = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        int at = 10;
        for (int index = 1; index < file.getChar(8); index++) {
            int tag = file.get(at++);
            if (tag == 1 && index == wanted) {
                return new String(file.array(), at + 2, file.getChar(at), StandardCharsets.ISO_8859_1);
            }
            at += tag == 1 ? 2 + file.getChar(at) : sizes[tag];
            index += sizes[tag] == 8 ? 1 : 0;
        }
        return "";
    }
}
