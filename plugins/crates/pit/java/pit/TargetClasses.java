package mutjury;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.pitest.bytecode.analysis.ClassTree;
import org.pitest.classpath.ClassPath;

/** Finds the classes of a module that were compiled from the targets. */
final class TargetClasses {
    private TargetClasses() {}

    /**
     * Returns the target of each such class. The names of classes would not do, because a file may
     * have several, and Kotlin's need not be named after it.
     */
    static Map<String, Request.Target> find(Request request, ClassPath code, Collection<Path> sourceFolders) {
        Map<String, Request.Target> targets = new HashMap<>();
        Set<String> packages = new HashSet<>();
        for (Request.Target target : request.targets) {
            Path file = request.folder.resolveSibling(target.path);
            // Another module may have a file with the same package and name.
            if (sourceFolders.stream().anyMatch(root -> isBelow(root, file))) {
                targets.put(target.pathInPackage, target);
                packages.add(folderOf(target.pathInPackage));
            }
        }

        Map<String, Request.Target> found = new HashMap<>();
        for (String name : code.classNames()) {
            String folder = folderOf(name.replace('.', '/'));
            if (packages.contains(folder)) {
                Request.Target target = targets.get(folder + sourceFileOf(code, name));
                if (target != null) {
                    found.put(name, target);
                }
            }
        }
        return found;
    }

    private static boolean isBelow(Path root, Path file) {
        return file.startsWith(root.toAbsolutePath().normalize());
    }

    /** Returns a path up to and with its last slash. */
    private static String folderOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    private static String sourceFileOf(ClassPath code, String name) {
        try {
            return ClassTree.fromBytes(code.getClassData(name)).rawNode().sourceFile;
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }
}
