package mutjury;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.pitest.coverage.TestInfo;
import org.pitest.mutationtest.ClassMutationResults;
import org.pitest.mutationtest.ListenerArguments;
import org.pitest.mutationtest.MutationResult;
import org.pitest.mutationtest.MutationResultListener;
import org.pitest.mutationtest.MutationResultListenerFactory;
import org.pitest.mutationtest.engine.MutationDetails;

/**
 * Appends each result to the file that {@code results.rs} reads and describes. Unlike PIT's XML,
 * that file has paths and covering tests, and keeps its results if PIT is stopped.
 */
public final class Results implements MutationResultListenerFactory, MutationResultListener {
    static final String NAME = "mutjury";
    private static final int MAX_COVERING_TESTS = 10;

    private final Request request = new Request();

    static void addFile(Request request, Request.Target target) {
        append(request, "file", target.path);
    }

    @Override
    public void handleMutationResult(ClassMutationResults results) {
        for (MutationResult result : results.getMutations()) {
            MutationDetails mutant = result.getDetails();
            String className = mutant.getClassName().asJavaName();
            List<TestInfo> tests = mutant.getTestsInOrder();
            append(
                    request,
                    "mutant",
                    Settings.TARGETS.get().get(className).path,
                    result.getStatus(),
                    className,
                    mutant.getMethod(),
                    mutant.getId().getLocation().getMethodDesc(),
                    mutant.getLineNumber(),
                    mutant.getMutator(),
                    mutant.getFirstIndex(),
                    mutant.getDescription(),
                    result.getNumberOfTestsRun(),
                    result.getKillingTest().orElse(""),
                    tests.stream().limit(MAX_COVERING_TESTS).map(TestInfo::getName).collect(Collectors.joining("|")));
        }
        System.out.println("mutjury: results added: " + results.getMutations().size());
    }

    /** One write adds a whole line, because modules may be mutated at the same time. */
    private static synchronized void append(Request request, Object... fields) {
        String line = Arrays.stream(fields)
                .map(field -> field.toString().replaceAll("[\\p{Cntrl}\\p{Cs}]", " "))
                .collect(Collectors.joining("\t", "", "\n"));
        try {
            Files.writeString(request.folder.resolve("results.tsv"), line, StandardOpenOption.APPEND);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    @Override
    public void runStart() {}

    @Override
    public void runEnd() {}

    @Override
    public MutationResultListener getListener(Properties unused, ListenerArguments alsoUnused) {
        return this;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String description() {
        return "Writes the results for mutjury";
    }
}
