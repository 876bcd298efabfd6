package blizzard;

import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/**
 * Runs a program that Instrumenter has compiled, and prints its recording as
 * engine/lab/watch/recording.h describes.
 *
 * <p>java blizzard.Tracer MAIN_CLASS
 */
public final class Tracer {
  // Of a list, of a list in that, and of one in that.
  private static final int[] MOST_ITEMS = {300, 16, 4};
  private static final int MOST_STEPS = 100000;
  private static final int MOST_FRAMES = 8;

  private static final class Scope {
    Object[] variables = {}; // Each name, and then its value.
    final Map<String, String> known = new HashMap<>();
  }

  private static final PrintStream out =
      new PrintStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)), false,
          StandardCharsets.UTF_8);
  private static final List<Scope> scopes = new ArrayList<>(List.of(new Scope()));
  private static final Set<Class<?>> entered = new LinkedHashSet<>();
  private static final Map<Class<?>, List<Field>> fields = new HashMap<>();
  private static final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private static int steps = 0;

  public static void main(String[] arguments) throws Exception {
    System.setOut(System.err);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      out.println("end");
      out.flush();
    }));
    Method main = Class.forName(arguments[0]).getDeclaredMethod("main", String[].class);
    main.setAccessible(true);
    main.invoke(null, (Object) new String[0]);
  }

  public static synchronized void call(String functionAndFile) {
    noteChanges();
    entered.add(
        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass());
    out.println("call " + functionAndFile);
    scopes.add(new Scope());
  }

  public static synchronized void line(int line, Object... variables) {
    scopes.get(scopes.size() - 1).variables = variables;
    noteChanges();
    out.println("line " + line);
    if (++steps < MOST_STEPS)
      return;
    out.flush();
    Runtime.getRuntime().halt(0);
  }

  public static synchronized<T> T result(T value) {
    noteChanges();
    seen.clear();
    note(scopes.size() - 1, "return", value, 0);
    return value;
  }

  public static synchronized void leave() {
    noteChanges();
    out.println("return");
    scopes.remove(scopes.size() - 1);
  }

  private static void noteChanges() {
    seen.clear();
    for (Class<?> type : new ArrayList<>(entered)) {
      for (Field field : fieldsOf(type)) {
        if (Modifier.isStatic(field.getModifiers()))
          note(0, field.getName(), read(field, null), 0);
      }
    }
    for (int depth = Math.max(1, scopes.size() - MOST_FRAMES); depth < scopes.size(); ++depth) {
      Object[] variables = scopes.get(depth).variables;
      for (int i = 0; i < variables.length; i += 2)
        note(depth, (String) variables[i], variables[i + 1], 0);
    }
  }

  private static void note(int depth, String name, Object value, int nesting) {
    if (!isNumber(value) && !seen.add(value))
      return;
    StringBuilder text = new StringBuilder();
    if (write(orItsNodes(value), 0, text)) {
      String now = text.toString();
      if (!now.equals(scopes.get(depth).known.put(name, now)))
        out.println("set " + depth + " " + name + " " + now);
    } else if (nesting < 2) {
      for (Field field : ownFields(value))
        note(depth, name + "." + field.getName(), read(field, value), nesting + 1);
    }
  }

  // The numbers of a linked list, if the value is a node. Its other nodes then count as seen.
  private static Object orItsNodes(Object first) {
    Field link = null;
    for (Field field : ownFields(first)) {
      if (link == null && field.getType() == first.getClass()
          && !field.getName().matches("(pre|left|back|before).*"))
        link = field;
    }
    if (link == null)
      return first;
    List<Object> items = new ArrayList<>();
    Object node = first;
    do {
      seen.add(node);
      List<?> numbers = itemsOf(node, 1);
      items.add(numbers.size() == 1 ? numbers.get(0) : numbers);
      node = read(link, node);
    } while (node != null && node != first && items.size() < MOST_ITEMS[0]);
    return items;
  }

  // False unless the value is a number, or lists of them.
  private static boolean write(Object value, int depth, StringBuilder text) {
    if (isNumber(value)) {
      text.append(value instanceof Number ? ((Number) value).intValue()
              : value instanceof Boolean  ? ((Boolean) value ? 1 : 0)
                                          : (int) (Character) value);
      return true;
    }
    List<?> items = depth < MOST_ITEMS.length ? itemsOf(value, depth) : null;
    if (items == null)
      return false;
    text.append('[');
    int used = text.length();
    for (Object item : items) {
      int start = text.length();
      if (!write(item, depth + 1, text))
        text.append('0');
      if (text.charAt(start) != '0'
          && text.charAt(start + (text.charAt(start) == '[' ? 1 : 0)) != ']')
        used = text.length();
      text.append(' ');
    }
    text.setLength(used);
    text.append(']');
    return true;
  }

  private static boolean isNumber(Object value) {
    return value instanceof Number || value instanceof Boolean || value instanceof Character;
  }

  // In a list, an object stands for its numbers.
  private static List<?> itemsOf(Object value, int depth) {
    if (value == null)
      return null;
    int most = MOST_ITEMS[depth];
    List<Object> items = new ArrayList<>();
    if (value.getClass().isArray()) {
      for (int i = 0; i < Math.min(Array.getLength(value), most); ++i)
        items.add(Array.get(value, i));
    } else if (value instanceof Collection && value.getClass().getClassLoader() == null) {
      for (Iterator<?> each = ((Collection<?>) value).iterator();
          each.hasNext() && items.size() < most;)
        items.add(each.next());
    } else if (value instanceof String || value instanceof StringBuilder) {
      ((CharSequence) value).chars().limit(most).forEach(items::add);
    } else if (value instanceof Map && value.getClass().getClassLoader() == null) {
      Map<?, ?> copy = new HashMap<>((Map<?, ?>) value);
      for (int i = 0, end = Math.min(copy.size() + 2, most); i < end; ++i)
        items.add(copy.remove(i));
      if (!copy.isEmpty())
        return null;
    } else if (depth > 0) {
      for (Field field : ownFields(value)) {
        if (isNumber(read(field, value)))
          items.add(read(field, value));
      }
    } else {
      return null;
    }
    return items;
  }

  // Those of an object whose class the program has defined.
  private static List<Field> ownFields(Object value) {
    List<Field> own = new ArrayList<>();
    if (value == null || value.getClass().getClassLoader() == null)
      return own;
    for (Field field : fieldsOf(value.getClass())) {
      if (!Modifier.isStatic(field.getModifiers()))
        own.add(field);
    }
    return own;
  }

  private static List<Field> fieldsOf(Class<?> type) {
    return fields.computeIfAbsent(type, unused -> {
      List<Field> all = new ArrayList<>(Arrays.asList(type.getDeclaredFields()));
      all.removeIf(field -> field.isSynthetic() || !field.trySetAccessible());
      return all;
    });
  }

  private static Object read(Field field, Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
