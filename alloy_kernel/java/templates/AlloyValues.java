import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A relation: a sorted set of rows of atoms. An atom is a Long, a String, or a model's own Text.
 *
 * <p>A shape says which Java value stands for it: "one", "optional", "set" or "list", after a
 * "map " for each key.
 */
final class AlloyValues {
  private static final Pattern ESCAPE = Pattern.compile("%([0-9A-F]{4})");
  private static final Pattern NUMBER = Pattern.compile("-?[0-9]+");
  private static final String MAP = "map ";

  private final Set<List<Object>> rows = new TreeSet<>(AlloyValues::compareRows);

  /** A string of the model. It is never renamed, even if it reads like an atom's name. */
  private static final class Text {
    private final String content;

    Text(String content) {
      this.content = content;
    }

    @Override
    public String toString() {
      return content;
    }
  }

  /** Reads {@code a->1 + b->'text'}, or {@code none}. */
  static AlloyValues parse(String text) {
    AlloyValues value = new AlloyValues();
    for (String row : text.equals("none") ? new String[0] : text.split(" \\+ ")) {
      List<Object> atoms = new ArrayList<>();
      for (String atom : row.split("->")) {
        atoms.add(parseAtom(atom));
      }
      value.rows.add(atoms);
    }
    return value;
  }

  private static Object parseAtom(String atom) {
    if (atom.startsWith("'")) {
      return new Text(unescape(atom.substring(1, atom.length() - 1)));
    }
    return NUMBER.matcher(atom).matches() ? (Object) Long.valueOf(atom) : unescape(atom);
  }

  static String unescape(String text) {
    if (text.indexOf('%') < 0) {
      return text;
    }
    StringBuilder plain = new StringBuilder();
    Matcher found = ESCAPE.matcher(text);
    while (found.find()) {
      found.appendReplacement(plain, "");
      plain.append((char) Integer.parseInt(found.group(1), 16));
    }
    return found.appendTail(plain).toString();
  }

  /** What an observer returned. A null, an empty Optional and an empty collection add no row. */
  static AlloyValues of(Object observed) {
    AlloyValues value = new AlloyValues();
    value.collect(List.of(), observed);
    return value;
  }

  private void collect(List<Object> keys, Object value) {
    if (value instanceof Optional) {
      collect(keys, ((Optional<?>) value).orElse(null));
    } else if (value instanceof Map) {
      ((Map<?, ?>) value).forEach((key, image) -> collect(extended(keys, key), image));
    } else if (value instanceof List) {
      long index = 0;
      for (Object element : (List<?>) value) {
        rows.add(extended(extended(keys, index++), element));
      }
    } else if (value instanceof Collection) {
      ((Collection<?>) value).forEach(element -> rows.add(extended(keys, element)));
    } else if (value != null) {
      rows.add(extended(keys, value));
    }
  }

  private static List<Object> extended(List<Object> row, Object atom) {
    List<Object> longer = new ArrayList<>(row);
    boolean isNumber = atom instanceof Integer || atom instanceof Long;
    longer.add(isNumber ? (Object) ((Number) atom).longValue() : atom == null ? null : "" + atom);
    return longer;
  }

  AlloyValues renamed(Map<String, String> names) {
    if (names.isEmpty()) {
      return this;
    }
    AlloyValues value = new AlloyValues();
    for (List<Object> row : rows) {
      List<Object> atoms = new ArrayList<>(row);
      atoms.replaceAll(atom -> names.containsKey(atom) ? names.get(atom) : atom);
      value.rows.add(atoms);
    }
    return value;
  }

  /** As a driver takes it. Its numbers are Integers, unless they are wide. */
  Object toJava(String shape, boolean isWide) {
    return build(new ArrayList<>(rows), 0, shape, isWide);
  }

  private static Object build(List<List<Object>> rows, int column, String shape, boolean isWide) {
    if (shape.startsWith(MAP)) {
      Map<Object, List<List<Object>>> groups = new LinkedHashMap<>();
      for (List<Object> row : rows) {
        groups.computeIfAbsent(plain(row.get(column), isWide), key -> new ArrayList<>()).add(row);
      }
      Map<Object, Object> map = new LinkedHashMap<>();
      String rest = shape.substring(MAP.length());
      groups.forEach((key, group) -> map.put(key, build(group, column + 1, rest, isWide)));
      return map;
    }
    List<Object> last = new ArrayList<>();
    rows.forEach(row -> last.add(plain(row.get(row.size() - 1), isWide)));
    switch (shape) {
      case "list":
        return last;
      case "set":
        return new LinkedHashSet<>(last);
      case "optional":
        return last.stream().findFirst();
      default:
        return last.isEmpty() ? null : last.get(0);
    }
  }

  private static Object plain(Object atom, boolean isWide) {
    if (atom instanceof Long && !isWide) {
      return ((Long) atom).intValue();
    }
    return atom instanceof Text ? atom.toString() : atom;
  }

  /** Numbers come first, and Key$2 before Key$10. A Text equals the String with its content. */
  private static int compareAtoms(Object one, Object other) {
    if (one == null || other == null) {
      return Boolean.compare(one != null, other != null);
    }
    if (one instanceof Long && other instanceof Long) {
      return Long.compare((Long) one, (Long) other);
    }
    if (one instanceof Long || other instanceof Long) {
      return one instanceof Long ? -1 : 1;
    }
    String left = one.toString();
    String right = other.toString();
    int order = stem(left).compareTo(stem(right));
    order = order == 0 ? Integer.compare(left.length(), right.length()) : order;
    return order == 0 ? left.compareTo(right) : order;
  }

  private static String stem(String name) {
    int dollar = name.lastIndexOf('$');
    return dollar < 0 ? name : name.substring(0, dollar);
  }

  private static int compareRows(List<Object> one, List<Object> other) {
    for (int column = 0; column < Math.min(one.size(), other.size()); column++) {
      int order = compareAtoms(one.get(column), other.get(column));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(one.size(), other.size());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof AlloyValues && rows.equals(((AlloyValues) other).rows);
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (List<Object> row : rows) {
      for (Object atom : row) {
        hash = 31 * hash + String.valueOf(atom).hashCode();
      }
    }
    return hash;
  }

  /** As a model would write it. */
  @Override
  public String toString() {
    List<String> spelled = new ArrayList<>();
    for (List<Object> row : rows) {
      spelled.add(
          row.stream()
              .map(atom -> atom instanceof Text ? "\"" + atom + "\"" : String.valueOf(atom))
              .collect(Collectors.joining("->")));
    }
    return spelled.isEmpty() ? "none" : String.join(" + ", spelled);
  }
}
