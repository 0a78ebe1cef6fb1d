import com.sun.source.util.JavacTask;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;

/** Makes a class of the entry for each typing, and a jar of the first that compiles in each family. */
final class Typings {
  /** The entry must pay for its imports, so the types that it is given have their full names. */
  private static final Map<String, Pattern> PACKAGES =
      Map.of(
          "java.util.", Pattern.compile("\\b(\\w*(List|Set|Map)|Stack)\\b"),
          "java.util.stream.", Pattern.compile("\\b\\w*Stream\\b"),
          "java.math.", Pattern.compile("\\bBigInteger\\b"));

  static final List<String> HARNESS = List.of("Harness", "Values", "Values$Misfit", "Values$Token");

  private static final class Typing {
    private int number;
    private String family;
    private JavaFileObject source;
    private final List<Diagnostic<?>> errors = new ArrayList<>();
  }

  private static String imports, body, expression, name;
  private static boolean hasPreview;

  private Typings() {}

  /** Takes the jar's file and the entry's flags. Prints the numbers of the typings that fail. */
  public static void main(String[] arguments) throws IOException {
    hasPreview = arguments.length > 1;
    var all = read("judge/");
    // Some errors show only once the others are gone, so each pass may find more.
    var left = new ArrayList<>(all);
    for (boolean builds = firsts(all).size() == all.size(); !left.isEmpty(); builds = true) {
      if (compile(builds ? firsts(left) : left, builds) && builds) {
        break;
      }
      left.removeIf(it -> !it.errors.isEmpty());
    }
    all.removeAll(left);
    all.sort((one, other) -> one.errors.size() - other.errors.size());
    if (left.isEmpty()) {
      Diagnostic<?> error = all.get(0).errors.get(0);
      System.err.println(place(error.getLineNumber()) + ": error: " + error.getMessage(Locale.ROOT));
    }
    for (Typing typing : all) {
      System.out.println(typing.number);
    }
    if (!left.isEmpty()) {
      Build.addOwn(HARNESS);
      Build.writeJar(arguments[0], "Harness");
    }
  }

  private static List<Typing> read(String folder) throws IOException {
    imports = Build.read(folder + "imports");
    body = Build.read(folder + "body");
    expression = Build.read(folder + "expression");
    name = Build.read(folder + "name");
    var all = new ArrayList<Typing>();
    for (String line : Build.read(folder + "typings").split("\n")) {
      all.add(typing(all.size(), line.split("\t", -1)));
    }
    return all;
  }

  /** The class for the first typing of the entry whose parts are in this folder. */
  static JavaFileObject first(String folder) throws IOException {
    return read(folder).get(0).source;
  }

  private static List<Typing> firsts(List<Typing> typings) {
    var families = new HashSet<String>();
    var firsts = new ArrayList<>(typings);
    firsts.removeIf(it -> !families.add(it.family));
    return firsts;
  }

  /** A lambda gets an interface for each of its calls. */
  private static Typing typing(int number, String[] fields) {
    var calls = new ArrayList<List<String>>(List.of(new ArrayList<>()));
    for (int at = 2; at < fields.length; at++) {
      String type = fields[at];
      for (var entry : PACKAGES.entrySet()) {
        type = entry.getValue().matcher(type).replaceAll(entry.getKey() + "$0");
      }
      if (type.isEmpty()) {
        calls.add(new ArrayList<>());
      } else {
        calls.get(calls.size() - 1).add(type.startsWith("=") ? fields[at].substring(1) : type + " $" + at);
      }
    }
    var text = new StringBuilder(imports + "\nclass Typing" + number + "{" + body + "\n;");
    if (name.isEmpty()) {
      text.append("Call$0 judge$entry=" + expression + "\n;");
      for (int at = 0; at < calls.size(); at++) {
        String last = fields[1].equals("void") ? "void" : "Object";
        text.append("interface Call$" + at + "{" + (at + 1 < calls.size() ? "Call$" + (at + 1) : last));
        text.append(" f(" + String.join(",", calls.get(at)) + ")throws Throwable;}");
      }
    }
    text.append("static final String judge$name=\"" + (name.isEmpty() ? "judge$entry" : name) + "\";}");
    var typing = new Typing();
    typing.number = number;
    typing.family = fields[0];
    typing.source = Build.source("entry.java", text.toString());
    return typing;
  }

  /** Gives each typing its errors, and tells whether there are none. */
  private static boolean compile(List<Typing> typings, boolean builds) throws IOException {
    var bySource = new LinkedHashMap<JavaFileObject, Typing>();
    typings.forEach(it -> bySource.put(it.source, it));
    var found = new DiagnosticCollector<JavaFileObject>();
    var task = (JavacTask) Build.task(new ArrayList<>(bySource.keySet()), hasPreview, found);
    task.parse();
    boolean isSyntax = found.getDiagnostics().stream().anyMatch(Typings::isError);
    if (!isSyntax) {
      (builds ? task.generate() : task.analyze()).iterator();
    }
    boolean isClean = true;
    for (var error : found.getDiagnostics()) {
      Typing typing = bySource.get(error.getSource());
      if (isError(error) && (isSyntax || typing == null)) {
        System.err.println(place(error.getLineNumber()) + ": error: " + error.getMessage(Locale.ROOT));
        System.exit(1);
      } else if (isError(error)) {
        typing.errors.add(error);
        isClean = false;
      }
    }
    return isClean;
  }

  private static boolean isError(Diagnostic<?> found) {
    return found.getKind() == Diagnostic.Kind.ERROR;
  }

  /** Each of the three parts has as many lines as the entry. */
  private static String place(long line) {
    return "entry.java:" + ((line - 1) % body.split("\n", -1).length + 1);
  }
}
