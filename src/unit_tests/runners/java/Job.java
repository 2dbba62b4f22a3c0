package judge_runner;

import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** What the judge asks for, and the records that answer it. `records.rs` describes both. */
final class Job {
    private final List<String[]> records = new ArrayList<>();
    private final PrintStream output = stream();
    private final String marker;
    final PrintStream errors = System.err;

    Job() throws IOException {
        for (String record : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\u001e")) {
            records.add(record.split("\u001f", -1));
        }
        System.in.close();
        marker = all("J").get(0)[1];
    }

    /** The first field of each is its kind. */
    List<String[]> all(String kind) {
        List<String[]> found = new ArrayList<>();
        for (String[] record : records) {
            if (record[0].equals(kind)) {
                found.add(record);
            }
        }
        return found;
    }

    boolean has(String flag) {
        return all("flag").stream().anyMatch(it -> it[1].equals(flag));
    }

    /** Whether the jury has a source with the name of this class. */
    boolean isJurys(String className) {
        String file = "/" + className.substring(className.lastIndexOf('.') + 1) + ".java";
        return all("jury").stream().anyMatch(it -> ("/" + it[1]).endsWith(file));
    }

    void emit(String kind, Object... fields) {
        StringBuilder record = new StringBuilder(marker).append(kind);
        for (Object field : fields) {
            record.append('\u001f').append(String.valueOf(field).replace('\u001f', ' ').replace('\u001e', ' '));
        }
        output.print(record.append('\u001e'));
    }

    /** A test may close or replace them. */
    void renewStreams() {
        PrintStream printed = stream();
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setOut(printed);
        System.setErr(printed);
    }

    private static PrintStream stream() {
        return new PrintStream(new FileOutputStream(FileDescriptor.out), true, StandardCharsets.UTF_8) {
            @Override
            public void close() {
                flush();
            }
        };
    }
}
