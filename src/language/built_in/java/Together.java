import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import javax.tools.DiagnosticCollector;

/** Compiles 0.java, 1.java and so on into one jar, with a folder for the classes of each. */
final class Together {
  private Together() {}

  /** Takes the jar's file and the entry's flags. Prints the numbers of the sources that compile. */
  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    boolean isFunction = System.getenv("JUDGE_KIND").equals("function");
    var all = new HashMap<String, ByteArrayOutputStream>();
    for (String file : new File(".").list((folder, name) -> name.endsWith(".java"))) {
      String number = file.replace(".java", "");
      var source =
          isFunction ? Typings.first(number + "/judge/") : Build.source("entry.java", Build.read(file));
      Build.CLASSES.clear();
      if (!Build.task(List.of(source), arguments.length > 1, new DiagnosticCollector<>()).call()) {
        continue;
      }
      String main = isFunction ? "Harness" : Build.mainClass();
      if (main != null) {
        Build.CLASSES.forEach((name, code) -> all.put(number + "." + name, code));
        all.put(number, new ByteArrayOutputStream());
        all.get(number).write(main.getBytes("UTF-8"));
        System.out.println(number);
      }
    }
    Build.CLASSES.clear();
    Build.CLASSES.putAll(all);
    Build.addOwn(Typings.HARNESS);
    Build.addOwn(List.of("Together$Chooser"));
    Build.writeJar(arguments[0], "Together$Chooser");
  }

  /** Runs the source that JUDGE_SOURCE names. Beside its folder stands the name of its main class. */
  static final class Chooser extends ClassLoader {
    private static final String NUMBER = System.getenv("JUDGE_SOURCE");

    private Chooser() {
      super(getPlatformClassLoader());
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
      var owner = new Chooser().loadClass(new String(read(NUMBER), "UTF-8"));
      var main = owner.getDeclaredMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) arguments);
    }

    private static byte[] read(String name) throws IOException {
      try (var bytes = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
        return bytes == null ? null : bytes.readAllBytes();
      }
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      try {
        byte[] own = read(NUMBER + "." + name);
        byte[] code = own == null ? read(name) : own;
        if (code == null) {
          throw new ClassNotFoundException(name);
        }
        return defineClass(name, code, 0, code.length);
      } catch (IOException failure) {
        throw new ClassNotFoundException(name, failure);
      }
    }
  }
}
