import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringTokenizer;
import java.util.stream.BaseStream;

/**
 * Calls a Java entry as the judge asks. The protocol is in docs/harnesses.md.
 *
 * <p>It has no lambda, since the first one costs a start tens of milliseconds.
 */
final class Harness {
  private static final int PART = 1 << 14;
  private static final StringBuilder REPLY = new StringBuilder();

  private static BufferedReader requests;
  private static FileOutputStream replies;

  /** A `char` is a number too, and bytes may be text, so the answer's type says which is meant. */
  private static boolean wantsText;

  private static boolean wantsSet;

  private Harness() {}

  /** Takes the number of the typing. */
  public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
    requests = new BufferedReader(new FileReader("/dev/fd/3"));
    replies = new FileOutputStream("/dev/fd/4");
    Class<?> typing = Class.forName("Typing" + arguments[0]);
    var constructor = typing.getDeclaredConstructor();
    constructor.setAccessible(true);
    Object entry = constructor.newInstance();
    for (String verb = "ready"; ; ) {
      var tokens = new StringTokenizer(exchange(verb));
      boolean isHeld = tokens.nextToken().equals("hold");
      try {
        call(entry, Values.parse(tokens), isHeld);
        verb = "value";
      } catch (Values.Misfit misfit) {
        verb = fail("misfit", misfit.getMessage());
      } catch (InvocationTargetException thrown) {
        verb = fail("error", thrown.getCause().toString());
      } catch (RuntimeException | StackOverflowError thrown) {
        // A stream does its work only when it is read.
        verb = fail("error", thrown.toString());
      }
    }
  }

  private static String fail(String verb, String message) {
    REPLY.setLength(0);
    putText('x', message.getBytes(StandardCharsets.UTF_8));
    return verb;
  }

  private static String exchange(String verb) throws IOException {
    System.out.flush();
    replies.write((verb + REPLY + "\n").getBytes(StandardCharsets.ISO_8859_1));
    REPLY.setLength(0);
    String line = requests.readLine();
    if (line == null) {
      Runtime.getRuntime().halt(0);
    }
    return line;
  }

  private static Field field(Object owner, String name) {
    for (Field field : owner.getClass().getDeclaredFields()) {
      if (field.getName().equals(name)) {
        field.setAccessible(true);
        return field;
      }
    }
    return null;
  }

  /** The one with this name or, with none, the one that a lambda has. */
  private static Method method(Class<?> owner, String name, int count) {
    for (Method method : name == null ? owner.getMethods() : owner.getDeclaredMethods()) {
      boolean isOwn = Modifier.isAbstract(method.getModifiers()) && !method.getName().equals("equals");
      int spare = method.getParameterCount() - count;
      if ((name == null ? isOwn : method.getName().equals(name)) && (spare == 0 || spare == 1 && method.isVarArgs())) {
        method.setAccessible(true);
        return method;
      }
    }
    throw new Values.Misfit("it does not take its arguments in this way");
  }

  private static void call(Object entry, List<Values.Token> request, boolean isHeld)
      throws IOException, ReflectiveOperationException {
    List<Values.Token> wishes = request.get(0).items;
    String name = (String) field(entry, "judge$name").get(entry);
    Field held = field(entry, name);
    for (Method method : entry.getClass().getDeclaredMethods()) {
      held = method.getName().equals(name) ? null : held;
    }
    Type taker = held == null ? entry.getClass() : held.getGenericType();
    var methods = new ArrayList<Method>();
    var all = new ArrayList<Object>();
    for (Values.Token group : request.subList(1, request.size())) {
      boolean isNamed = held == null && methods.isEmpty();
      Method method = method(Values.raw(taker), isNamed ? name : null, group.items.size());
      for (int at = 0; at < group.items.size(); at++) {
        Type type = Values.within(taker, method.getGenericParameterTypes()[at]);
        all.add(Values.take(group.items.get(at), type));
      }
      if (method.getParameterCount() > group.items.size()) {
        all.add(Array.newInstance(method.getParameterTypes()[group.items.size()].getComponentType(), 0));
      }
      taker = Values.within(taker, method.getGenericReturnType());
      methods.add(method);
    }
    if (isHeld) {
      exchange("ready");
    }
    Object answer = held == null ? entry : held.get(entry);
    int used = 0;
    for (Method method : methods) {
      answer = method.invoke(answer, all.subList(used, used += method.getParameterCount()).toArray());
    }
    int place = Integer.parseInt(wishes.get(0).text), terms = Integer.parseInt(wishes.get(1).text);
    answer = place < 0 ? answer : all.get(place);
    wantsText = wishes.get(3).hasText();
    wantsSet = wishes.get(3).items.get(0).text.equals("set");
    if (terms >= 0 && !(answer instanceof BaseStream || answer instanceof Iterator)) {
      fail("value", "a value, where the terms must have no end");
    } else if (place < 0 && taker == void.class) {
      fail("value", "no result");
    } else {
      give(answer, 0, terms);
    }
    if (wishes.get(2).tag == 'T' && answer instanceof Boolean && terms < 0) {
      give(answer, 0, -1);
    }
  }

  private static void putText(char tag, byte[] bytes) {
    REPLY.append(' ').append(tag);
    for (byte each : bytes) {
      REPLY.append(Character.forDigit(each >> 4 & 15, 16)).append(Character.forDigit(each & 15, 16));
    }
  }

  /** With -1 for `most`, it takes them all. */
  private static void giveAll(String opener, Iterator<?> items, int depth, int most) throws IOException {
    REPLY.append(opener);
    while (most-- != 0 && items.hasNext()) {
      give(items.next(), depth + 1, -1);
      if (REPLY.length() > PART) {
        exchange("part");
      }
    }
    REPLY.append(" ]");
  }

  private static void give(Object answer, int depth, int terms) throws IOException {
    if (answer == null || depth > 32) {
      putText(answer == null ? 'N' : 'x', (answer == null ? "null" : "a value that is too deep").getBytes());
    } else if (answer instanceof Boolean) {
      REPLY.append((Boolean) answer ? " T" : " F");
    } else if (answer instanceof Double || answer instanceof Float || answer instanceof BigDecimal) {
      REPLY.append(" f").append(((Number) answer).doubleValue());
    } else if (answer instanceof Number) {
      REPLY.append(" i").append(answer instanceof BigInteger ? answer : ((Number) answer).longValue());
    } else if (answer instanceof Character && !wantsText) {
      REPLY.append(" i").append((int) (Character) answer);
    } else if (answer instanceof CharSequence || answer instanceof Character) {
      giveText(answer.toString());
    } else if (answer instanceof char[] && wantsText) {
      giveText(new String((char[]) answer));
    } else if (answer instanceof byte[] && wantsText) {
      putText('s', (byte[]) answer);
    } else if (answer instanceof Optional) {
      give(((Optional<?>) answer).orElse(null), depth, -1);
    } else if (answer instanceof Map) {
      giveAll(" <", ((Map<?, ?>) answer).entrySet().iterator(), depth, -1);
    } else if (answer instanceof Map.Entry) {
      var entry = (Map.Entry<?, ?>) answer;
      give(Arrays.asList(entry.getKey(), entry.getValue()), depth, -1);
    } else if (answer instanceof Iterable) {
      // A set that keeps an order serves as a list.
      boolean isOrdered = answer instanceof java.util.SortedSet || answer instanceof java.util.LinkedHashSet;
      boolean isSet = answer instanceof Set && (wantsSet || !isOrdered);
      giveAll(isSet ? " {" : " [", ((Iterable<?>) answer).iterator(), depth, -1);
    } else if (answer instanceof BaseStream) {
      giveAll(" [", ((BaseStream<?, ?>) answer).iterator(), depth, terms);
    } else if (answer instanceof Iterator) {
      giveAll(" [", (Iterator<?>) answer, depth, terms);
    } else if (answer.getClass().isArray()) {
      var items = new Object[Array.getLength(answer)];
      for (int at = 0; at < items.length; at++) {
        items[at] = Array.get(answer, at);
      }
      give(Arrays.asList(items), depth, -1);
    } else {
      putText('x', ("a " + answer.getClass().getName()).getBytes(StandardCharsets.UTF_8));
    }
  }

  /** Half of a surrogate pair must not turn into a `?`, which might be right. */
  private static void giveText(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    putText('s', new String(bytes, StandardCharsets.UTF_8).equals(text) ? bytes : new byte[] {-1});
  }
}
