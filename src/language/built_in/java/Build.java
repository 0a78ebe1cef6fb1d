import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles a source into a jar that runs it, whatever its classes are called. */
final class Build {
  private Build() {}

  /** Takes the source's file, the jar's, and the entry's flags. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    Path classes = Files.createDirectory(Path.of("classes"));
    if (!compile(arguments[0], classes, arguments.length > 2)) {
      System.exit(1);
    }
    List<String> names = filesIn(classes);
    String main = mainClass(classes, names);
    if (main == null) {
      System.err.println("no class has a `main` method; a Java entry must be a full program");
      System.exit(1);
    }
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, main);
    try (var jar = new JarOutputStream(Files.newOutputStream(Path.of(arguments[1])), manifest)) {
      for (String name : names) {
        jar.putNextEntry(new JarEntry(name));
        Files.copy(classes.resolve(name), jar);
      }
    }
  }

  private static boolean compile(String file, Path classes, boolean hasPreview) throws IOException {
    String text = new String(Files.readAllBytes(Path.of(file)), "UTF-8");
    JavaFileObject source =
        new SimpleJavaFileObject(URI.create(file), JavaFileObject.Kind.SOURCE) {
          @Override
          public CharSequence getCharContent(boolean ignoresErrors) {
            return text;
          }

          @Override
          public boolean isNameCompatible(String name, Kind kind) {
            return !name.endsWith("-info");
          }
        };
    // The usual way to join strings has each run spend tens of milliseconds on making code.
    var options = new ArrayList<>(List.of("-XDstringConcat=inline", "-proc:none", "-nowarn"));
    options.addAll(List.of("-d", classes.toString(), "-classpath", classes.toString()));
    if (hasPreview) {
      options.addAll(List.of("--enable-preview", "-source", "" + Runtime.version().feature()));
    }
    var compiler = ToolProvider.getSystemJavaCompiler();
    return compiler.getTask(null, null, null, options, null, List.of(source)).call();
  }

  /** Outer classes come before those within them. */
  private static List<String> filesIn(Path classes) throws IOException {
    try (Stream<Path> all = Files.walk(classes)) {
      return all.filter(Files::isRegularFile)
          .map(path -> classes.relativize(path).toString())
          .sorted(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()))
          .collect(Collectors.toList());
    }
  }

  /** It loads the classes, and runs none of their code. */
  private static String mainClass(Path classes, List<String> files)
      throws IOException, ClassNotFoundException {
    String lesser = null;
    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      for (String file : files) {
        String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
        for (Method method : Class.forName(name, false, loader).getDeclaredMethods()) {
          List<Class<?>> parameters = List.of(method.getParameterTypes());
          if (method.getName().equals("main") && parameters.equals(List.of(String[].class))) {
            return name;
          } else if (method.getName().equals("main") && lesser == null) {
            lesser = name;
          }
        }
      }
    }
    return lesser;
  }
}
