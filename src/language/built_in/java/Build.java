import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import javax.tools.DiagnosticListener;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** Compiles a source into a jar that runs it, whatever its classes are called. */
final class Build {
  /** By name, the outer ones first. As files, `a` and `A` would be one on a Mac. */
  static final Map<String, ByteArrayOutputStream> CLASSES =
      new TreeMap<>(Comparator.comparing(String::length).thenComparing(Comparator.naturalOrder()));

  private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
  private static final JavaFileManager FILES =
      new ForwardingJavaFileManager<>(COMPILER.getStandardFileManager(null, null, null)) {
        @Override
        public JavaFileObject getJavaFileForOutput(
            Location place, String name, JavaFileObject.Kind kind, FileObject sibling) {
          return new SimpleJavaFileObject(URI.create("class"), kind) {
            @Override
            public OutputStream openOutputStream() {
              CLASSES.put(name, new ByteArrayOutputStream());
              return CLASSES.get(name);
            }
          };
        }
      };

  private Build() {}

  /** Takes the jar's file, and then the sources' files and the entry's flags. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    var sources = new ArrayList<JavaFileObject>();
    for (String name : List.of(arguments).subList(1, arguments.length)) {
      if (!name.startsWith("-")) {
        sources.add(source(name, read(name)));
      }
    }
    if (!task(sources, arguments.length > sources.size() + 1, null).call()) {
      System.exit(1);
    }
    String main = mainClass();
    if (main == null) {
      System.err.println("no class has a `main` method; a function must stand outside any class");
      System.exit(1);
    }
    writeJar(arguments[0], main);
  }

  static String read(String file) throws IOException {
    return new String(Files.readAllBytes(Path.of(file)), "UTF-8");
  }

  static JavaFileObject source(String file, String text) {
    return new SimpleJavaFileObject(URI.create(file), JavaFileObject.Kind.SOURCE) {
      @Override
      public CharSequence getCharContent(boolean ignoresErrors) {
        return text;
      }

      @Override
      public boolean isNameCompatible(String name, Kind kind) {
        return !name.endsWith("-info");
      }
    };
  }

  /** Its classes go to `CLASSES`. With no listener, its errors go to stderr. */
  static JavaCompiler.CompilationTask task(
      List<JavaFileObject> sources, boolean hasPreview, DiagnosticListener<JavaFileObject> listener)
      throws IOException {
    // The usual way to join strings has each run spend tens of milliseconds on making code.
    var options = new ArrayList<>(List.of("-XDstringConcat=inline", "-proc:none", "-nowarn"));
    options.addAll(List.of("-classpath", Files.createDirectories(Path.of("none")).toString()));
    options.addAll(List.of("-Xmaxerrs", listener == null ? "100" : "1000000"));
    if (hasPreview) {
      options.addAll(List.of("--enable-preview", "-source", "" + Runtime.version().feature()));
    }
    return COMPILER.getTask(null, FILES, listener, options, null, sources);
  }

  /** Adds some of the classes that this one was built with. */
  static void addOwn(List<String> names) throws IOException {
    for (String name : names) {
      CLASSES.put(name, new ByteArrayOutputStream());
      try (var bytes = Build.class.getResourceAsStream(name + ".class")) {
        bytes.transferTo(CLASSES.get(name));
      }
    }
  }

  static void writeJar(String file, String main) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, main);
    try (var jar = new JarOutputStream(Files.newOutputStream(Path.of(file)), manifest)) {
      for (String name : CLASSES.keySet()) {
        jar.putNextEntry(new JarEntry(name.replace('.', '/') + ".class"));
        CLASSES.get(name).writeTo(jar);
      }
    }
  }

  /** It loads the classes, and runs none of their code. */
  static String mainClass() throws ClassNotFoundException {
    var loader =
        new ClassLoader(ClassLoader.getPlatformClassLoader()) {
          @Override
          protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (!CLASSES.containsKey(name)) {
              throw new ClassNotFoundException(name);
            }
            byte[] code = CLASSES.get(name).toByteArray();
            return defineClass(name, code, 0, code.length);
          }
        };
    String lesser = null;
    for (String name : CLASSES.keySet()) {
      for (Method method : Class.forName(name, false, loader).getDeclaredMethods()) {
        List<Class<?>> parameters = List.of(method.getParameterTypes());
        if (method.getName().equals("main") && parameters.equals(List.of(String[].class))) {
          return name;
        } else if (method.getName().equals("main") && lesser == null) {
          lesser = name;
        }
      }
    }
    return lesser;
  }
}
