package mutjury;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.Mojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.descriptor.PluginDescriptor;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Adds mutjury's PIT plugins to PIT's goal just before it runs, and what the module's tests need. */
public final class PreparePit implements MojoExecutionListener {
    /** For each test library apart from JUnit 4, the plugin with which PIT runs its tests. */
    private static final Map<String, String> TEST_PLUGINS = Map.of(
            "org.junit.platform:junit-platform-commons", "org.pitest:pitest-junit5-plugin:1.2.3",
            "org.testng:testng", "org.pitest:pitest-testng-plugin:1.0.0");

    /** The parameters with which a POM could skip PIT, or fail the build for its score. */
    private static final Map<String, Object> OVERRIDES = Map.of(
            "skip", false,
            "skipTests", false,
            "dryRun", false,
            "mutationThreshold", 0,
            "testStrengthThreshold", 0,
            "coverageThreshold", 0,
            "maxSurviving", -1);

    /** Maven sets this field, as {@code components.xml} asks. */
    private RepositorySystem repositorySystem;

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
        PluginDescriptor pit = event.getExecution().getMojoDescriptor().getPluginDescriptor();
        if (!pit.getPluginLookupKey().equals(AddPit.KEY)) {
            return;
        }
        File folder = new File(event.getSession().getExecutionRootDirectory(), "mutjury.pit");
        try {
            for (String name : List.of("classes", "resources")) {
                pit.getClassRealm().addURL(new File(folder, name).toURI().toURL());
            }
            addTestPlugins(event, pit);
            allowNoTests(event, folder);
            for (Map.Entry<String, Object> override : OVERRIDES.entrySet()) {
                setParameter(event.getMojo(), override.getKey(), override.getValue());
            }
        } catch (IOException | ReflectiveOperationException | ArtifactResolutionException error) {
            throw new MojoExecutionException("mutjury cannot prepare PIT: " + error.getMessage(), error);
        }
    }

    /**
     * PIT skips a module without a folder of tests, and fails in one without a test library. The
     * mutants of such a module should count as not covered.
     */
    private static void allowNoTests(MojoExecutionEvent event, File folder) throws IllegalAccessException {
        MavenProject module = event.getProject();
        module.addTestCompileSourceRoot(new File(folder, "resources").getPath());
        if (ClassFiles.in(module.getBuild().getTestOutputDirectory()).isEmpty()) {
            setParameter(event.getMojo(), "excludedTestClasses", new ArrayList<>(List.of("*")));
        }
    }

    private void addTestPlugins(MojoExecutionEvent event, PluginDescriptor pit)
            throws ReflectiveOperationException, ArtifactResolutionException {
        Field parameter = findParameter(event.getMojo(), "additionalClasspathElements");
        ArrayList<Object> classpath = new ArrayList<>();
        if (parameter.get(event.getMojo()) != null) {
            classpath.addAll((List<?>) parameter.get(event.getMojo()));
        }
        for (Map.Entry<String, String> entry : TEST_PLUGINS.entrySet()) {
            DefaultArtifact plugin = new DefaultArtifact(entry.getValue());
            if (event.getProject().getArtifactMap().containsKey(entry.getKey())
                    && !pit.getArtifactMap().containsKey("org.pitest:" + plugin.getArtifactId())) {
                ArtifactRequest request =
                        new ArtifactRequest(plugin, event.getProject().getRemotePluginRepositories(), null);
                classpath.add(repositorySystem
                        .resolveArtifact(event.getSession().getRepositorySession(), request)
                        .getArtifact()
                        .getFile()
                        .getPath());
            }
        }
        parameter.set(event.getMojo(), classpath);
    }

    /** Older versions of PIT lack some parameters, and newer ones have numbers as text. */
    private static void setParameter(Mojo goal, String name, Object value) throws IllegalAccessException {
        Field parameter = findParameter(goal, name);
        if (parameter != null) {
            parameter.set(goal, parameter.getType() == String.class ? value.toString() : value);
        }
    }

    private static Field findParameter(Mojo goal, String name) {
        for (Class<?> type = goal.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
        }
        return null;
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) {}

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {}
}
