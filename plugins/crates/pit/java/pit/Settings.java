package mutjury;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.pitest.classpath.ClassPath;
import org.pitest.functional.prelude.Prelude;
import org.pitest.mutationtest.config.ConfigurationUpdater;
import org.pitest.mutationtest.config.ReportOptions;
import org.pitest.plugin.Feature;
import org.pitest.plugin.FeatureSetting;
import org.pitest.util.Glob;
import org.pitest.util.Verbosity;

/**
 * Changes PIT's settings after the build tool has worked them out. Options on the command line
 * would not do, because the settings in a POM or a Gradle script override those.
 */
public final class Settings implements ConfigurationUpdater {
    /** The target of each class of the module that this thread is working on. */
    static final ThreadLocal<Map<String, Request.Target>> TARGETS = new ThreadLocal<>();

    @Override
    public void updateConfig(FeatureSetting unused, ReportOptions options) {
        Request request = new Request();
        ClassPath code = new ClassPath(options.getCodePaths().stream().map(File::new).collect(Collectors.toList()));
        Map<String, Request.Target> targets = TargetClasses.find(request, code, options.getSourcePaths());
        TARGETS.set(targets);

        // targetTests defaults to targetClasses, so it is read before those are narrowed.
        Predicate<String> isTest = options.getTargetTestsFilter();
        // This is the glob that Maven's plugin makes for the default package, and it matches nothing.
        if (options.getTargetClasses().contains(".*")) {
            options.setTargetClasses(Stream.concat(options.getTargetClasses().stream(), Stream.of("~[^.]*"))
                    .collect(Collectors.toList()));
            isTest = isTest.or(name -> !name.contains("."));
        }
        options.setTargetTests(List.of(request.onlyLists ? name -> false : isTest));

        // Globs that match nothing are more likely out of date than meant to exclude the module. Its
        // files are then left out of the results, which makes them gaps.
        if (code.classNames().stream().anyMatch(Prelude.or(Glob.toGlobPredicates(options.getTargetClasses())))) {
            targets.values().stream().distinct().forEach(target -> Results.addFile(request, target));
        } else if (!targets.isEmpty()) {
            System.out.println("mutjury: targetClasses matches no class of this module");
        }
        List<String> classes = new ArrayList<>(targets.keySet());
        classes.removeIf(options.getTargetClassesFilter().negate());
        options.setTargetClasses(classes);
        options.setFailWhenNoMutations(false);

        // PIT's history misses changes to other classes than the mutant's and its killer's.
        options.setHistoryInputLocation(null);
        options.setHistoryOutputLocation(null);
        options.setFullMutationMatrix(false);
        options.getOutputFormats().clear();
        options.addOutputFormats(List.of(Results.NAME));
        // The spinner does not end its line, and so would be quoted with the next message.
        if (options.getVerbosity() == Verbosity.DEFAULT) {
            options.setVerbosity(Verbosity.NO_SPINNER);
        }
        if (request.threads > 0) {
            options.setNumberOfThreads(request.threads);
        }
        if (request.unitSize > 0) {
            options.setMutationUnitSize(request.unitSize);
        }
    }

    @Override
    public Feature provides() {
        return Feature.named("mutjury_settings").withOnByDefault(true).withDescription(description());
    }

    @Override
    public String description() {
        return "Limits PIT to the files that mutjury selected";
    }
}
