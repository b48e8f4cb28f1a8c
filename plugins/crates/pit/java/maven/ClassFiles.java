package mutjury;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.project.MavenProject;

/**
 * Removes the classes that are older than those which they were compiled against. Maven notices that
 * only within one build, and mutjury keeps the classes of builds that left out some modules or were
 * stopped. Such a class could have the old value of a constant.
 */
public final class ClassFiles extends AbstractMavenLifecycleParticipant {
    @Override
    public void afterProjectsRead(MavenSession session) {
        for (MavenProject module : session.getProjects()) {
            long newestUsed = 0;
            for (MavenProject used : session.getProjectDependencyGraph().getUpstreamProjects(module, true)) {
                newestUsed = Math.max(newestUsed, newestTime(used.getBuild().getOutputDirectory()));
            }
            String classes = module.getBuild().getOutputDirectory();
            removeIfOlder(classes, newestUsed);
            removeIfOlder(module.getBuild().getTestOutputDirectory(), Math.max(newestUsed, newestTime(classes)));
        }
    }

    static List<File> in(String folder) {
        if (!new File(folder).isDirectory()) {
            return List.of();
        }
        try (Stream<Path> paths = Files.walk(Path.of(folder))) {
            return paths.map(Path::toFile).filter(file -> file.getName().endsWith(".class")).collect(Collectors.toList());
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static long newestTime(String folder) {
        return in(folder).stream().mapToLong(File::lastModified).max().orElse(0);
    }

    private static void removeIfOlder(String folder, long time) {
        if (newestTime(folder) < time) {
            in(folder).forEach(File::delete);
        }
    }
}
