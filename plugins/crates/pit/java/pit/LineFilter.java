package mutjury;

import java.util.Collection;
import java.util.stream.Collectors;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.mutationtest.build.InterceptorParameters;
import org.pitest.mutationtest.build.InterceptorType;
import org.pitest.mutationtest.build.MutationInterceptor;
import org.pitest.mutationtest.build.MutationInterceptorFactory;
import org.pitest.mutationtest.engine.Mutater;
import org.pitest.mutationtest.engine.MutationDetails;
import org.pitest.plugin.Feature;

/** Drops the mutants that are not on a wanted line or in a wanted method. */
public final class LineFilter implements MutationInterceptorFactory, MutationInterceptor {
    @Override
    public Collection<MutationDetails> intercept(Collection<MutationDetails> mutants, Mutater unused) {
        return mutants.stream().filter(LineFilter::isWanted).collect(Collectors.toList());
    }

    private static boolean isWanted(MutationDetails mutant) {
        Request.Target target = Settings.TARGETS.get().get(mutant.getClassName().asJavaName());
        return target.wants(mutant.getMethod(), mutant.getLineNumber());
    }

    /** PIT runs this type after its own filters, so those see the same mutants as in a listing. */
    @Override
    public InterceptorType type() {
        return InterceptorType.REPORT;
    }

    @Override
    public void begin(ClassTree unused) {}

    @Override
    public void end() {}

    @Override
    public MutationInterceptor createInterceptor(InterceptorParameters unused) {
        return this;
    }

    @Override
    public Feature provides() {
        return Feature.named("mutjury_lines").withOnByDefault(true).withDescription(description());
    }

    @Override
    public String description() {
        return "Limits PIT to the lines that mutjury chose";
    }
}
