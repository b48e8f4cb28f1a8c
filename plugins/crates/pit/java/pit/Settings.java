package mutjury;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.pitest.mutationtest.config.ConfigurationUpdater;
import org.pitest.mutationtest.config.ReportOptions;
import org.pitest.plugin.Feature;
import org.pitest.plugin.FeatureSetting;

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
        Map<String, Request.Target> targets = TargetClasses.find(request, options);
        TARGETS.set(targets);
        targets.values().stream().distinct().forEach(target -> Results.addFile(request, target));

        // Without a setting of their own, the tests follow the classes, which are about to change.
        Predicate<String> isTest = request.onlyLists ? name -> false : options.getTargetTestsFilter();
        options.setTargetTests(List.of(isTest));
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
