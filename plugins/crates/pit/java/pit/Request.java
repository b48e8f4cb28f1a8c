package mutjury;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/** What mutjury asks of this run of PIT. {@code request.rs} writes it and describes its format. */
final class Request {
    /** mutjury's own folder in the root of the build. */
    final Path folder;
    final boolean onlyLists;
    /** The number of threads, or 0 to keep the project's setting. */
    final int threads;
    /** The most mutants that one thread takes at a time, or 0 to keep the project's setting. */
    final int unitSize;
    final List<Target> targets = new ArrayList<>();

    /** A source file to mutate. */
    static final class Target {
        /** The path from the root of the build. */
        final String path;
        /** The file's package with slashes, and then its name. */
        final String pathInPackage;
        /** The numbers of the wanted lines and the names of the wanted methods. Empty means all. */
        final Set<String> linesAndMethods;

        Target(List<String> fields) {
            path = fields.get(0);
            pathInPackage = fields.get(1);
            linesAndMethods = Set.copyOf(fields.subList(2, fields.size()));
        }

        boolean wants(String method, int line) {
            return linesAndMethods.isEmpty()
                    || linesAndMethods.contains(method)
                    || linesAndMethods.contains("" + line);
        }
    }

    Request() {
        Path file = Path.of(URI.create(Request.class.getResource("/mutjury-request.tsv").toString()));
        folder = file.getParent().getParent();
        List<String> lines;
        try {
            lines = Files.readAllLines(file);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
        String[] options = lines.get(0).split("\t");
        onlyLists = options[0].equals("list");
        threads = Integer.parseInt(options[1]);
        unitSize = Integer.parseInt(options[2]);
        for (String line : lines.subList(1, lines.size())) {
            targets.add(new Target(Arrays.asList(line.split("\t"))));
        }
    }
}
