import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.TreeSet;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads a request's values, and gives each the type of its parameter. None is ever cast. */
final class Values {
  /** A value. Its tag is the first character of its token. */
  static final class Token {
    final char tag;
    final String text;
    final List<Token> items;

    Token(char tag, String text, List<Token> items) {
      this.tag = tag;
      this.text = text;
      this.items = items;
    }

    /** Whether it is a type with text in it. */
    boolean hasText() {
      boolean found = List.of("string", "char", "grid").contains(text);
      for (int at = 0; items != null && at < items.size(); at++) {
        found |= items.get(at).hasText();
      }
      return found;
    }
  }

  static final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1;

    Misfit(String message) {
      super(message);
    }
  }

  private Values() {}

  /** Reads values up to a closing bracket or the end. */
  static List<Token> parse(StringTokenizer tokens) {
    var items = new ArrayList<Token>();
    for (String token; tokens.hasMoreTokens() && !(token = tokens.nextToken()).equals("]"); ) {
      char tag = token.charAt(0);
      if (tag == 'I' || tag == 'i' || tag == 'b') {
        for (String digits : token.substring(1).split(",")) {
          items.add(new Token('i', digits, null));
        }
      } else if (tag == 's' || tag == 'y') {
        byte[] bytes = new byte[token.length() / 2];
        var codes = new ArrayList<Token>();
        for (int at = 0; at < bytes.length; at++) {
          bytes[at] = (byte) Integer.parseInt(token, at * 2 + 1, at * 2 + 3, 16);
          if (tag == 'y') {
            codes.add(new Token('i', Integer.toString(bytes[at] & 255), null));
          }
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        items.add(tag == 's' ? new Token(tag, text, null) : new Token('[', "", codes));
      } else {
        items.add(new Token(tag, token.substring(1), "[({<".indexOf(tag) < 0 ? null : parse(tokens)));
      }
    }
    return items;
  }

  static Class<?> raw(Type type) {
    if (type instanceof ParameterizedType) {
      return raw(((ParameterizedType) type).getRawType());
    } else if (type instanceof GenericArrayType) {
      return Array.newInstance(raw(((GenericArrayType) type).getGenericComponentType()), 0).getClass();
    } else if (type instanceof WildcardType) {
      return raw(((WildcardType) type).getUpperBounds()[0]);
    }
    return type instanceof Class ? (Class<?>) type : Object.class;
  }

  private static Type argument(Type type, int at) {
    if (!(type instanceof ParameterizedType)) {
      return Object.class;
    }
    Type[] all = ((ParameterizedType) type).getActualTypeArguments();
    return all[Math.min(at, all.length - 1)];
  }

  /** What a type in one of the methods of `owner` stands for. A `UnaryOperator` has one for all. */
  static Type within(Type owner, Type type) {
    if (!(type instanceof TypeVariable)) {
      return type;
    }
    var all = ((TypeVariable<?>) type).getGenericDeclaration().getTypeParameters();
    return argument(owner, Arrays.asList(all).indexOf(type));
  }

  static Object take(Token value, Type type) throws ReflectiveOperationException {
    Class<?> wanted = raw(type);
    Object made = null;
    try {
      made = value.items != null ? collection(value, type) : value.tag == 's' ? text(value.text, type) : number(value, wanted);
    } catch (NumberFormatException | NoSuchMethodException tooLarge) {
      // It stays null.
    }
    if (made == null ? value.tag != 'N' || wanted.isPrimitive() : !wanted.isPrimitive() && !wanted.isInstance(made)) {
      throw new Misfit("an argument does not fit its type, " + type.getTypeName());
    }
    return made;
  }

  private static Object number(Token value, Class<?> wanted) {
    if (value.tag == 'T' || value.tag == 'F' || value.tag == 'N') {
      return value.tag == 'N' || wanted.isPrimitive() && wanted != boolean.class ? null : value.tag == 'T';
    } else if (wanted == float.class || wanted == Float.class) {
      return Float.valueOf(value.text);
    } else if (wanted == BigDecimal.class) {
      return new BigDecimal(value.text);
    } else if (wanted == double.class || wanted == Double.class || value.tag == 'f' && !wanted.isPrimitive()) {
      return Double.valueOf(value.text);
    } else if (wanted == BigInteger.class) {
      return new BigInteger(value.text);
    } else if (wanted == byte.class || wanted == Byte.class) {
      return Byte.valueOf(value.text);
    } else if (wanted == short.class || wanted == Short.class) {
      return Short.valueOf(value.text);
    } else if (wanted == long.class || wanted == Long.class) {
      return Long.valueOf(value.text);
    } else if (wanted == int.class || wanted == Integer.class || value.text.length() < 10 && !wanted.isPrimitive()) {
      return Integer.valueOf(value.text);
    }
    return wanted.isPrimitive() ? null : Long.valueOf(value.text);
  }

  private static Object text(String text, Type type) throws ReflectiveOperationException {
    Class<?> wanted = raw(type);
    if (wanted.isAssignableFrom(String.class)) {
      return text;
    } else if (wanted == StringBuilder.class || wanted == StringBuffer.class) {
      return wanted.getConstructor(String.class).newInstance(text);
    } else if (wanted == byte[].class) {
      return text.getBytes(StandardCharsets.UTF_8);
    } else if (wanted == char.class || wanted == Character.class || wanted == int.class) {
      return text.length() == 1 ? text.charAt(0) : null;
    }
    Class<?> item = wanted.isArray() ? wanted.getComponentType() : raw(argument(type, 0));
    var characters = new ArrayList<Token>();
    for (char each : text.toCharArray()) {
      characters.add(new Token('s', String.valueOf(each), null));
    }
    boolean holdsText = item == char.class || item == Character.class || item == String.class;
    return holdsText ? collection(new Token('[', "", characters), type) : null;
  }

  @SuppressWarnings("unchecked")
  private static Object collection(Token value, Type type) throws ReflectiveOperationException {
    Class<?> wanted = raw(type);
    if (wanted.isArray()) {
      boolean isGeneric = type instanceof GenericArrayType;
      Type item = isGeneric ? ((GenericArrayType) type).getGenericComponentType() : wanted.getComponentType();
      Object array = Array.newInstance(raw(item), value.items.size());
      for (int at = 0; at < value.items.size(); at++) {
        Array.set(array, at, take(value.items.get(at), item));
      }
      return array;
    } else if (wanted == IntStream.class) {
      return IntStream.of((int[]) collection(value, int[].class));
    } else if (wanted == LongStream.class) {
      return LongStream.of((long[]) collection(value, long[].class));
    } else if (wanted == DoubleStream.class) {
      return DoubleStream.of((double[]) collection(value, double[].class));
    }
    Object made = null;
    boolean isStream = wanted == Stream.class;
    for (Object usual : List.of(new ArrayList<>(), new LinkedList<>(), new LinkedHashSet<>(), new TreeSet<>(), new LinkedHashMap<>())) {
      made = made == null && (isStream || wanted.isInstance(usual)) ? usual : made;
    }
    boolean isOwn = Collection.class.isAssignableFrom(wanted) || Map.class.isAssignableFrom(wanted);
    made = made == null && isOwn ? wanted.getConstructor().newInstance() : made;
    for (Token item : value.items) {
      if (made instanceof Collection) {
        ((Collection<Object>) made).add(take(item, argument(type, 0)));
      } else if (made != null && item.items != null && item.items.size() == 2) {
        Object key = take(item.items.get(0), argument(type, 0));
        ((Map<Object, Object>) made).put(key, take(item.items.get(1), argument(type, 1)));
      } else {
        return null;
      }
    }
    return isStream ? ((Collection<?>) made).stream() : made;
  }
}
