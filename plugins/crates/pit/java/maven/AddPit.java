package mutjury;

import org.apache.maven.AbstractMavenLifecycleParticipant;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.model.PluginManagement;
import org.apache.maven.project.MavenProject;

/** Makes PIT's goal usable from the command line in every module, without a change to its POM. */
public final class AddPit extends AbstractMavenLifecycleParticipant {
    static final String KEY = "org.pitest:pitest-maven";

    @Override
    public void afterProjectsRead(MavenSession session) {
        for (MavenProject module : session.getProjects()) {
            Plugin plugin = module.getBuild().getPluginsAsMap().get(KEY);
            if (plugin == null) {
                plugin = managedOrNew(module.getPluginManagement());
                module.getBuild().addPlugin(plugin);
                module.getBuild().flushPluginMap();
            }
            if (plugin.getVersion() == null) {
                plugin.setVersion(session.getUserProperties().getProperty("mutjury.pitVersion"));
            }
            useSettingsOfExecution(plugin);
        }
    }

    private static Plugin managedOrNew(PluginManagement management) {
        if (management != null && management.getPluginsAsMap().containsKey(KEY)) {
            return management.getPluginsAsMap().get(KEY).clone();
        }
        Plugin plugin = new Plugin();
        plugin.setGroupId("org.pitest");
        plugin.setArtifactId("pitest-maven");
        return plugin;
    }

    /**
     * A goal on the command line would not get the settings of an execution. The executions are
     * then removed, so that PIT runs only once.
     */
    private static void useSettingsOfExecution(Plugin plugin) {
        for (PluginExecution execution : plugin.getExecutions()) {
            boolean runsPit = execution.getGoals().contains("mutationCoverage")
                    || execution.getId().equals("default-cli");
            if (runsPit && execution.getConfiguration() != null) {
                plugin.setConfiguration(execution.getConfiguration());
                break;
            }
        }
        plugin.getExecutions().clear();
        plugin.flushExecutionMap();
    }
}
